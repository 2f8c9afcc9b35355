// The engine's thread. Its first message is the compiled module, and each later one is a request.

import { instantiate } from "./module.ts";
import type { Reply, Request } from "./protocol.ts";

const reply = (message: Reply): void => postMessage(message);

self.onmessage = (first: MessageEvent<WebAssembly.Module>) => {
  const instance = instantiate(first.data, reply);
  self.onmessage = async (request: MessageEvent<Request>) => {
    try {
      (await instance)(request.data);
      reply({ type: "served" });
    } catch (error) {
      reply({ type: "crashed", message: String(error) });
    }
  };
};
