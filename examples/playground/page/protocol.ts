// What passes between the page and the engine. `../engine` has the other side.

export type Dialect = "iso" | "swi";

export interface Program {
  text: string;
  dialect: Dialect;
  /** The time limit. */
  seconds?: number;
}

export type Request =
  | { type: "check"; program: Program }
  | { type: "query"; program: Program; query: string }
  | { type: "next" }
  | { type: "close" };

/** A line and a column. Both count from 1, and a column counts code points. */
export type Place = [number, number];

export interface Diagnostic {
  severity: "error" | "warning" | "note";
  kind: string;
  message: string;
  help: string | null;
  /** The exception, if this is about one. */
  ball: string | null;
  /** `program` or `query`. */
  source: string;
  start: Place;
  end: Place;
  sourceLine: string | null;
  notes: Diagnostic[];
  fixes: { start: Place; end: Place; text: string }[];
}

export interface Binding {
  name: string;
  text: string;
  /** The cells, if the value is to be drawn. */
  rows: string[][] | null;
}

export interface ProofStep {
  depth: number;
  goal: string;
  /** Of the clause that was used. */
  line: number | null;
}

export type Event =
  | { type: "output"; text: string }
  | { type: "diagnostic"; diagnostic: Diagnostic }
  | { type: "answer"; bindings: Binding[]; pending: string[]; mayHaveMore: boolean }
  | { type: "no" }
  | { type: "proof"; steps: ProofStep[]; isWhole: boolean }
  | { type: "halt"; status: number }
  | { type: "error"; message: string; diagnostic: Diagnostic | null };

/** What a worker posts: the events of a request, and then one of the other two. */
export type Reply = Event | { type: "served" } | { type: "crashed"; message: string };
