// The record of queries, and of what came of each.

import { element } from "./dom.ts";
import * as drawing from "./drawing.ts";
import { coloured } from "./prolog.ts";
import type { Event } from "./protocol.ts";

const MAX_QUERIES = 50;

export class Transcript {
  readonly #log: HTMLElement;
  readonly #goTo: drawing.GoTo;
  #entry: HTMLElement = element("div", "");
  #query = "";
  /** Output that has yet to be shown. A program may write a character at a time. */
  #output = "";
  #isFrameDue = false;
  /** Whether to keep the end in view, which stops when the reader scrolls back. */
  #isFollowing = true;

  constructor(log: HTMLElement, goTo: drawing.GoTo) {
    this.#log = log;
    this.#goTo = goTo;
    let lastTop = 0;
    log.addEventListener("scroll", () => {
      const isAtEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 8;
      if (isAtEnd || log.scrollTop < lastTop) this.#isFollowing = isAtEnd;
      lastTop = log.scrollTop;
    });
  }

  begin(query: string): void {
    this.#flush();
    const prompt = element("span", "prompt", "?- ");
    this.#entry = element("article", "entry", element("div", "query", prompt, coloured(query)));
    this.#query = query;
    this.#log.append(this.#entry);
    if (this.#log.childElementCount > MAX_QUERIES) this.#log.firstElementChild?.remove();
    this.follow();
  }

  show(event: Event): void {
    switch (event.type) {
      case "output":
        this.#output += event.text;
        this.#drawSoon();
        break;
      case "diagnostic":
        this.#add(drawing.message(event.diagnostic, this.#query, this.#goTo));
        break;
      case "answer":
        if (event.bindings.length + event.pending.length > 0 || event.mayHaveMore) {
          this.#add(drawing.answer(event.bindings, event.pending));
        }
        if (!event.mayHaveMore) this.end("yes");
        break;
      case "proof":
        this.#add(drawing.proof(event.steps, event.isWhole, this.#goTo));
        this.end("yes");
        break;
      case "no":
        this.end("no");
        break;
      case "halt":
        this.remark(`The program halted with status ${event.status}.`);
        break;
      case "error": {
        const { diagnostic, message } = event;
        if (diagnostic?.ball) {
          this.#add(element("pre", "ball", `uncaught exception: ${diagnostic.ball}`));
        }
        this.#add(
          diagnostic
            ? drawing.message(diagnostic, this.#query, this.#goTo)
            : element("div", "message error", element("strong", "", "error: "), message),
        );
      }
    }
  }

  end(verdict: "yes" | "no" | "stopped"): void {
    this.#add(element("div", `verdict ${verdict}`, verdict));
  }

  remark(text: string): void {
    this.#add(element("p", "remark", text));
  }

  follow(): void {
    this.#isFollowing = true;
    this.#drawSoon();
  }

  clear(): void {
    this.#output = "";
    this.#log.replaceChildren();
  }

  #add(part: HTMLElement): void {
    this.#flush();
    this.#entry.append(part);
    this.#drawSoon();
  }

  #flush(): void {
    if (!this.#output) return;
    const last = this.#entry.lastElementChild;
    if (last?.className === "output") last.append(this.#output);
    else this.#entry.append(element("pre", "output", this.#output));
    this.#output = "";
  }

  #drawSoon(): void {
    if (this.#isFrameDue) return;
    this.#isFrameDue = true;
    requestAnimationFrame(() => {
      this.#isFrameDue = false;
      this.#flush();
      if (this.#isFollowing) this.#log.scrollTop = this.#log.scrollHeight;
    });
  }
}
