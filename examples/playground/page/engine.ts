// The page's handle on an engine in a worker.

import address from "engine.wasm";
import type { Event, Reply, Request } from "./protocol.ts";

/** It is compiled once, so a new worker starts at once. */
export const compiled: Promise<WebAssembly.Module> = fetch(new URL(address, import.meta.url)).then(
  async (response) => {
    if (!response.ok) throw new Error(`${response.status} ${response.statusText}`);
    return WebAssembly.compile(await response.arrayBuffer());
  },
);

export class Engine {
  #worker: Worker | undefined;
  /** Ends the wait for the request that is being served. */
  #settle: ((wasFinished: boolean) => void) | undefined;

  /** Gives `false` if the request is killed, as it is when another is made before it has finished. */
  serve(request: Request, onEvent: (event: Event) => void): Promise<boolean> {
    if (this.#settle) this.kill();
    return new Promise((resolve) => {
      const settle = (wasFinished: boolean): void => {
        this.#settle = undefined;
        resolve(wasFinished);
      };
      const isCurrent = (): boolean => this.#settle === settle;
      const crash = (cause: unknown): void => {
        if (!isCurrent()) return;
        onEvent({ type: "error", message: `the engine has failed: ${cause}`, diagnostic: null });
        settle(true);
        this.kill();
      };
      const send = (module: WebAssembly.Module): void => {
        if (!isCurrent()) return;
        this.#worker ??= start(module);
        this.#worker.onerror = () => crash("its script could not be run");
        this.#worker.onmessage = ({ data }: MessageEvent<Reply>) => {
          if (!isCurrent()) return;
          if (data.type === "served") settle(true);
          else if (data.type === "crashed") crash(data.message);
          else onEvent(data);
        };
        this.#worker.postMessage(request);
      };
      this.#settle = settle;
      compiled.then(send).catch(crash);
    });
  }

  /**
   * Ends the worker; the next request starts another. Interrupting it would need shared memory,
   * which browsers allow only with headers that a static host may not send.
   */
  kill(): void {
    this.#worker?.terminate();
    this.#worker = undefined;
    this.#settle?.(false);
  }
}

function start(module: WebAssembly.Module): Worker {
  const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  worker.postMessage(module);
  return worker;
}
