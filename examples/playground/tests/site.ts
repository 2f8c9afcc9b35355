// The built page, served from a folder below the root as a static host might, and a browser for it.

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { delimiter, extname, join } from "node:path";
import { type Browser, chromium } from "playwright-core";

const FOLDER = join(import.meta.dirname, "../../../target/playground");
const TYPES: Record<string, string> = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

export const files = new Map(
  readdirSync(FOLDER).map((name) => [name, readFileSync(join(FOLDER, name))]),
);

export interface Site {
  address: string;
  browser: Browser;
  close(): Promise<void>;
}

export async function openSite(): Promise<Site> {
  const server = createServer((request, response) => {
    const name = request.url?.replace(/^\/play\//, "") || "index.html";
    const headers = { "Content-Type": TYPES[extname(name)] ?? "text/plain" };
    response.writeHead(files.has(name) ? 200 : 404, headers).end(files.get(name));
  });
  await new Promise<void>((ready) => server.listen(0, "127.0.0.1", ready));
  const onPath = (process.env.PATH ?? "").split(delimiter).map((it) => join(it, "chromium"));
  const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
  const browser = await chromium.launch({
    executablePath,
    args: ["--disable-gpu", "--disable-quic"],
  });
  return {
    address: `http://127.0.0.1:${(server.address() as AddressInfo).port}/play/`,
    browser,
    close: () => browser.close().finally(() => server.close()),
  };
}
