// A program with its query, and the link that carries one.

import type { Dialect } from "./protocol.ts";

export interface Draft {
  text: string;
  dialect: Dialect;
  query: string;
}

/** Browsers do not send this part of an address to the server. */
const PREFIX = "#share=";
/** A small link could otherwise unpack to gigabytes. */
const MAX_BYTES = 1 << 20;

export function asDraft(value: unknown): Draft | undefined {
  const { text, dialect, query } = (value ?? {}) as Record<string, unknown>;
  if (typeof text !== "string" || typeof query !== "string") return undefined;
  return { text, dialect: dialect === "swi" ? "swi" : "iso", query };
}

export const isLink = (fragment: string): boolean => fragment.startsWith(PREFIX);

export async function toFragment(draft: Draft): Promise<string> {
  const json = new Blob([JSON.stringify(draft)]);
  if (json.size > MAX_BYTES) throw new Error("The program is too large for a link.");
  const packed = json.stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const digits = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return PREFIX + digits.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** `undefined` if the link is damaged, or holds too much. */
export async function fromFragment(fragment: string): Promise<Draft | undefined> {
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(block, output) {
      size += block.length;
      if (size > MAX_BYTES) output.error();
      else output.enqueue(block);
    },
  });
  try {
    const digits = fragment.slice(PREFIX.length).replaceAll("-", "+").replaceAll("_", "/");
    const packed = new Blob([Uint8Array.from(atob(digits), (byte) => byte.charCodeAt(0))]);
    const json = packed.stream().pipeThrough(new DecompressionStream("deflate")).pipeThrough(limit);
    return asDraft(await new Response(json).json());
  } catch {
    return undefined;
  }
}
