// Running one query at a time: its first answer, the next, all of them, and stopping.

import { Engine } from "./engine.ts";
import type { Program, Request } from "./protocol.ts";
import type { Transcript } from "./transcript.ts";

/** A query is `waiting` when it has given an answer and may have another. */
export type State = "idle" | "running" | "waiting";

/** "All" pauses after this many, since a query may have no last answer. */
const BATCH = 500;

export class TopLevel {
  readonly #engine = new Engine();
  readonly #transcript: Transcript;
  readonly #onChange: (state: State) => void;
  #state: State = "idle";

  constructor(transcript: Transcript, onChange: (state: State) => void) {
    this.#transcript = transcript;
    this.#onChange = onChange;
  }

  /** Ends the last query first, if it is still open. */
  async ask(program: Program, query: string): Promise<void> {
    if (this.#state === "running") this.stop();
    else if (this.#state === "waiting") this.#transcript.end("yes");
    this.#transcript.begin(query);
    await this.#run({ type: "query", program, query }, 1);
  }

  async next(count = 1): Promise<void> {
    if (this.#state !== "waiting") return;
    this.#transcript.follow();
    await this.#run({ type: "next" }, count);
  }

  all(): Promise<void> {
    return this.next(BATCH);
  }

  stop(): void {
    if (this.#state === "running") {
      this.#engine.kill();
      this.#transcript.end("stopped");
      this.#enter("idle");
    } else if (this.#state === "waiting") {
      this.#transcript.end("yes");
      // Closing runs the query's cleanup goals, which may take any time.
      void this.#run({ type: "close" }, 1);
    }
  }

  async #run(first: Request, count: number): Promise<void> {
    this.#enter("running");
    let mayHaveMore = true;
    for (let given = 0; mayHaveMore && given < count; given++) {
      mayHaveMore = false;
      const wasFinished = await this.#engine.serve(
        given === 0 ? first : { type: "next" },
        (event) => {
          if (event.type === "answer") mayHaveMore = event.mayHaveMore;
          this.#transcript.show(event);
        },
      );
      // Whoever killed the worker has set the state, and may have begun another query.
      if (!wasFinished) return;
    }
    if (mayHaveMore && count > 1) this.#transcript.remark(`Paused after ${count} more answers.`);
    this.#enter(mayHaveMore ? "waiting" : "idle");
  }

  #enter(state: State): void {
    this.#state = state;
    this.#onChange(state);
  }
}
