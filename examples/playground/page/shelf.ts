// The programs to choose from. Each keeps its own edits, so opening one never harms another.

import hess from "../../../prolog/hess.pl";
import crossNumber from "../programs/cross_number.pl";
import family from "../programs/family.pl";
import queens from "../programs/queens.pl";
import routes from "../programs/routes.pl";
import sudoku from "../programs/sudoku.pl";
import { asDraft, type Draft } from "./draft.ts";
import { keep, recall } from "./storage.ts";

export interface Slot {
  id: string;
  title: string;
  original: Draft;
  /** Queries to try. */
  suggestions: string[];
}

/** An example suggests its queries in comments that start with `% ?-`. */
function example(id: string, title: string, text: string): Slot {
  const suggestions = Array.from(text.matchAll(/^% \?- (.*)$/gm), (line) => line[1] ?? "");
  return { id, title, original: { text, dialect: "iso", query: "" }, suggestions };
}

export const OWN = example("own", "My program", "");
export const FIRST = example("family", "Family tree", family);
export const EXAMPLES = [
  FIRST,
  example("hess", "Cross-number (hess.pl)", `${crossNumber}\n\n${hess}`),
  example("sudoku", "Sudoku", sudoku),
  example("queens", "Queens, with constraints", queens),
  example("routes", "Routes, with tabling", routes),
];

/** Its id is the link's fragment. */
export function shared(fragment: string, original: Draft): Slot {
  return { id: fragment, title: "Shared program", original, suggestions: [] };
}

export const isShared = (slot: Slot): boolean => slot.id.startsWith("#");

/** Edits to a shared program last as long as the tab, or every link would stay for ever. */
const areaOf = (slot: Slot) => (isShared(slot) ? "sessionStorage" : "localStorage");

/** What the browser has refused to keep, which is then at least not lost by choosing another. */
const unsaved = new Map<string, Draft>();

export function load(slot: Slot): Draft {
  const kept = unsaved.get(slot.id) ?? asDraft(recall(`program.${slot.id}`, areaOf(slot)));
  return kept ?? slot.original;
}

/** Says whether the browser has kept it. */
export function save(slot: Slot, draft: Draft): boolean {
  const isKept = keep(`program.${slot.id}`, draft, areaOf(slot));
  if (isKept) unsaved.delete(slot.id);
  else unsaved.set(slot.id, draft);
  return isKept;
}
