// Running the WebAssembly module: its imports, and its two exports.

import type { Event, Request } from "./protocol.ts";

interface Exports {
  memory: WebAssembly.Memory;
  request_buffer(length: number): number;
  serve(): void;
}

/** Gives a function that serves a request, and returns when the engine has finished with it. */
export async function instantiate(
  module: WebAssembly.Module,
  onEvent: (event: Event) => void,
): Promise<(request: Request) => void> {
  const decoder = new TextDecoder();
  // An address past 2 GiB arrives as a negative number.
  const bytes = (start: number, length: number): Uint8Array =>
    new Uint8Array(exports.memory.buffer, start >>> 0, length);
  const instance = await WebAssembly.instantiate(module, {
    // What the library needs from any host.
    hornlet: {
      monotonic_milliseconds: () => performance.now(),
      calendar_milliseconds: () => Date.now(),
      random_u32: () => crypto.getRandomValues(new Uint32Array(1))[0],
    },
    playground: {
      emit: (start: number, length: number) =>
        onEvent(JSON.parse(decoder.decode(bytes(start, length)))),
    },
  });
  const exports = instance.exports as unknown as Exports;
  return (request) => {
    // Half of a surrogate pair has no place in UTF-8, but JSON would carry it as an escape.
    const whole = (_: string, value: unknown) =>
      typeof value === "string" ? value.replace(/\p{Surrogate}/gu, "\uFFFD") : value;
    const text = new TextEncoder().encode(JSON.stringify(request, whole));
    bytes(exports.request_buffer(text.length), text.length).set(text);
    exports.serve();
  };
}
