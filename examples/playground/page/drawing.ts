// Answers, proofs and messages as elements.

import { button, type Child, element } from "./dom.ts";
import { coloured } from "./prolog.ts";
import type { Binding, Diagnostic, Place, ProofStep } from "./protocol.ts";

/** Moves the editor's cursor. */
export type GoTo = (place: Place) => void;

export function answer(bindings: Binding[], pending: string[]): HTMLElement {
  const lines = [
    ...bindings.map(({ name, text, rows }) =>
      rows
        ? element("div", "drawn", coloured(text), grid(name, rows))
        : element("div", "", coloured(text)),
    ),
    ...pending.map((goal) => element("div", "pending", coloured(goal))),
  ];
  return element("div", "answer", ...(lines.length > 0 ? lines : [element("code", "", "true")]));
}

/** `Board` is chequered. In `Grid`, `#` is a black cell, and a Sudoku's boxes are outlined. */
function grid(name: string, rows: string[][]): HTMLElement {
  const box = Math.sqrt(rows.length);
  const hasBoxes = name === "Grid" && Number.isInteger(box) && rows[0]?.length === rows.length;
  const cell = (text: string, down: number, across: number): HTMLElement => {
    const made = element("td", text === "#" ? "block" : "", text);
    made.classList.toggle("shaded", name === "Board" && (down + across) % 2 === 1);
    made.classList.toggle("box-top", hasBoxes && down % box === 0);
    made.classList.toggle("box-left", hasBoxes && across % box === 0);
    return made;
  };
  const lines = rows.map((row, down) =>
    element("tr", "", ...row.map((text, across) => cell(text, down, across))),
  );
  const table = element("table", name.toLowerCase(), ...lines);
  table.ariaLabel = name;
  return table;
}

export function proof(steps: ProofStep[], isWhole: boolean, goTo: GoTo): HTMLElement {
  const OPEN_DEPTH = 4;
  const tree = element("div", "proof");
  /** Where a step of each depth goes. */
  const parents: HTMLElement[] = [tree];
  steps.forEach(({ depth, goal, line }, index) => {
    const label: Child[] = [coloured(goal)];
    if (line !== null) label.push(" ", link([line, 1], goTo));
    let node: HTMLElement = element("div", "leaf", ...label);
    if ((steps[index + 1]?.depth ?? 0) > depth) {
      const children = element("div", "reasons");
      node = element("details", "", element("summary", "", ...label), children);
      node.toggleAttribute("open", depth < OPEN_DEPTH);
      parents[depth + 1] = children;
    }
    parents[depth]?.append(node);
  });
  if (!isWhole) tree.append(element("p", "remark", "The proof is too large to show whole."));
  return tree;
}

/** `query` is the text as it was typed, which the engine may have been given in another form. */
export function message(diagnostic: Diagnostic, query: string, goTo: GoTo): HTMLElement {
  const { severity, source, start, end, help, notes } = diagnostic;
  const title = element(
    "div",
    "",
    element("strong", "", `${severity}: `),
    ...prose(diagnostic.message),
  );
  if (source === "program") title.append(" ", link(start, goTo));
  const made = element("div", `message ${severity}`, title);
  const line = source === "query" ? query.split("\n")[start[0] - 1] : diagnostic.sourceLine;
  if (line) {
    const characters = [...line];
    const [from, to] = [start[1] - 1, end[0] === start[0] ? end[1] - 1 : characters.length];
    const part = (first: number, last?: number): string => characters.slice(first, last).join("");
    const place = element("mark", "", part(from, to) || " ");
    made.append(element("pre", "", part(0, from).trimStart(), place, part(to)));
  }
  if (help) made.append(element("div", "", element("strong", "help", "help: "), ...prose(help)));
  made.append(...notes.map((note) => message(note, query, goTo)));
  return made;
}

/** Messages put code between backquotes. */
export function prose(text: string): Child[] {
  const parts = text.split(/`([^`]+)`/);
  return parts.map((part, index) => (index % 2 === 1 ? element("code", "", part) : part));
}

function link(place: Place, goTo: GoTo): HTMLElement {
  return button("place", () => goTo(place), `line ${place[0]}`);
}
