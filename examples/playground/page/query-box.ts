// The box that a query is typed in, with its history.

import { keep, recall } from "./storage.ts";

const MAX_HISTORY = 200;

export class QueryBox {
  readonly #box: HTMLTextAreaElement;
  #history: string[];
  /** How many queries back the box shows, and what was being typed before going back. */
  #stepsBack = 0;
  #typed = "";

  constructor(box: HTMLTextAreaElement) {
    this.#box = box;
    const kept = recall("history");
    this.#history = Array.isArray(kept) ? kept.filter((it) => typeof it === "string") : [];
    box.addEventListener("input", () => this.#fit());
    box.addEventListener("keydown", (key) => {
      const { value, selectionStart } = box;
      // Inside a query of several lines, the arrows move the cursor as usual.
      const isUp = key.key === "ArrowUp" && !value.slice(0, selectionStart).includes("\n");
      const isDown = key.key === "ArrowDown" && !value.slice(selectionStart).includes("\n");
      if ((isUp || isDown) && this.#step(isUp ? 1 : -1)) key.preventDefault();
    });
  }

  get text(): string {
    return this.#box.value.trim();
  }

  set text(text: string) {
    this.#stepsBack = 0;
    this.#show(text);
  }

  /** Adds a query to the history, and empties the box. */
  remember(query: string): void {
    this.#history = [...this.#history.filter((it) => it !== query), query].slice(-MAX_HISTORY);
    keep("history", this.#history);
    this.text = "";
  }

  #step(direction: 1 | -1): boolean {
    const steps = this.#stepsBack + direction;
    if (steps < 0 || steps > this.#history.length) return false;
    if (this.#stepsBack === 0) this.#typed = this.#box.value;
    this.#stepsBack = steps;
    this.#show(this.#history[this.#history.length - steps] ?? this.#typed);
    return true;
  }

  #show(text: string): void {
    this.#box.value = text;
    this.#fit();
  }

  #fit(): void {
    this.#box.style.height = "0";
    this.#box.style.height = `${this.#box.scrollHeight}px`;
  }
}
