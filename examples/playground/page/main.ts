// Connects the page's controls to the editor, the top level and the shelf of programs.

import { button, byId } from "./dom.ts";
import { type Draft, fromFragment, isLink, toFragment } from "./draft.ts";
import { Editor } from "./editor.ts";
import { compiled } from "./engine.ts";
import { coloured } from "./prolog.ts";
import type { Diagnostic, Dialect } from "./protocol.ts";
import { QueryBox } from "./query-box.ts";
import * as shelf from "./shelf.ts";
import { keep, recall } from "./storage.ts";
import { type State, TopLevel } from "./top-level.ts";
import { Transcript } from "./transcript.ts";

const programs = byId("programs", HTMLSelectElement);
const dialects = byId("dialects", HTMLSelectElement);
const queryField = byId("query", HTMLTextAreaElement);
const control = (id: string): HTMLButtonElement => byId(id, HTMLButtonElement);

const slots = [shelf.OWN, ...shelf.EXAMPLES];
let slot = shelf.OWN;
/** The query that was run last with this program. An empty box stands for it. */
let lastQuery = "";

const queryBox = new QueryBox(queryField);
const editor = new Editor(byId("editor", HTMLElement), {
  dialect,
  onEdit: save,
  onRun: () => ask(currentQuery()),
  onChecked: showProblems,
});
const transcript = new Transcript(byId("log", HTMLElement), (place) => {
  showPane("program");
  editor.goTo(place);
});
const topLevel = new TopLevel(transcript, showState);

function dialect(): Dialect {
  return dialects.value === "swi" ? "swi" : "iso";
}

function currentQuery(): string {
  return queryBox.text || lastQuery;
}

function draft(): Draft {
  return { text: editor.text, dialect: dialect(), query: currentQuery() };
}

function ask(text: string): void {
  // A query copied from a book starts with the prompt.
  const query = text.replace(/^(\| )?\?-\s*/, "");
  if (!query) {
    queryField.focus();
    return;
  }
  lastQuery = query;
  queryBox.remember(query);
  save();
  showPane("answers");
  void topLevel.ask(draft(), query);
}

function askWhy(): void {
  const query = currentQuery();
  const goal = query.replace(/\.$/, "");
  ask(!query || query.startsWith("why(") ? query : `why((${goal})).`);
}

function open(chosen: shelf.Slot): void {
  topLevel.stop();
  slot = chosen;
  const { text, dialect, query } = shelf.load(slot);
  programs.value = slot.id;
  dialects.value = dialect;
  showPane("program");
  editor.open(text);
  control("problems").textContent = "Checking…";
  control("problems").dataset.severity = "";
  lastQuery = "";
  queryBox.text = query || (slot.suggestions[0] ?? "");
  byId("suggestions", HTMLElement).replaceChildren(
    ...slot.suggestions.map((query) => button("suggestion", () => ask(query), coloured(query))),
  );
  showEdited();
  const isShared = shelf.isShared(slot);
  notify(isShared ? "This program came from a link. It runs only when you ask a query." : "");
  history.replaceState(null, "", isShared ? slot.id : location.pathname + location.search);
  if (!isShared) keep("chosen", slot.id);
}

/** Opens the program in the address, and says whether there is one. */
async function openLink(): Promise<boolean> {
  const fragment = location.hash;
  if (!isLink(fragment)) return false;
  const found = await fromFragment(fragment);
  if (!found) {
    openLastChosen();
    notify("The link is damaged or too large. Perhaps only part of it was copied.");
    return true;
  }
  const linked = shelf.shared(fragment, found);
  if (!slots.some((it) => it.id === fragment)) {
    slots.push(linked);
    programs.append(new Option(linked.title, linked.id));
  }
  open(linked);
  return true;
}

function openLastChosen(): void {
  const id = recall("chosen");
  open(slots.find((it) => it.id === id) ?? shelf.FIRST);
}

function save(): void {
  if (!shelf.save(slot, draft())) {
    notify("This browser will not keep your program. Copy it, or share it, before you leave.");
  }
  showEdited();
}

async function share(): Promise<void> {
  const field = byId("link", HTMLInputElement);
  try {
    field.value = new URL(await toFragment(draft()), location.href).href;
  } catch (error) {
    notify(error instanceof Error ? error.message : String(error));
    return;
  }
  control("copy").textContent = "Copy";
  byId("sharing", HTMLDialogElement).showModal();
  field.select();
}

async function copyLink(): Promise<void> {
  const field = byId("link", HTMLInputElement);
  try {
    await navigator.clipboard.writeText(field.value);
    control("copy").textContent = "Copied";
  } catch {
    // The browser has refused, so the reader must copy it.
    field.select();
  }
}

function notify(text: string): void {
  byId("notice", HTMLElement).textContent = text;
}

/** A narrow screen has room for one pane at a time. */
function showPane(pane: "program" | "answers"): void {
  document.body.dataset.pane = pane;
}

function showEdited(): void {
  control("reset").hidden = slot === shelf.OWN || editor.text === slot.original.text;
}

function showProblems(found: Diagnostic[], failure: string | undefined): void {
  const count = found.length === 1 ? "1 problem" : `${found.length || "No"} problems`;
  const worst = found.some((it) => it.severity === "error") ? "error" : "warning";
  control("problems").textContent = failure ? `Not checked: ${failure}` : count;
  control("problems").dataset.severity = found.length > 0 || failure ? worst : "none";
}

/** The buttons are not `disabled`, which would take the keyboard's focus from them. */
function showState(state: State): void {
  document.body.dataset.state = state;
  control("next").ariaDisabled = control("all").ariaDisabled = String(state !== "waiting");
  control("stop").ariaDisabled = String(state === "idle");
  byId("state", HTMLElement).textContent = {
    idle: "",
    running: "Running…",
    waiting: "Maybe more",
  }[state];
}

const actions: Record<string, () => unknown> = {
  run: () => ask(currentQuery()),
  why: askWhy,
  next: () => topLevel.next(),
  all: () => topLevel.all(),
  stop: () => topLevel.stop(),
  clear: () => {
    topLevel.stop();
    transcript.clear();
  },
  reset: () => editor.replace(slot.original.text),
  problems: () => {
    showPane("program");
    editor.showProblems();
  },
  "show-program": () => showPane("program"),
  "show-answers": () => showPane("answers"),
  share,
  copy: copyLink,
};
for (const [id, act] of Object.entries(actions)) control(id).addEventListener("click", act);

queryField.addEventListener("input", save);
queryField.addEventListener("keydown", (key) => {
  if (key.isComposing) return;
  const isEnter = key.key === "Enter" && !key.shiftKey;
  const isAnswering = !queryBox.text && document.body.dataset.state !== "idle";
  if (isAnswering && (isEnter || key.key === ";")) void topLevel.next();
  else if (isEnter) ask(queryBox.text);
  else return;
  key.preventDefault();
});
byId("top-level", HTMLElement).addEventListener("keydown", (key) => {
  if (key.key === "Escape") topLevel.stop();
  else if (key.key === ";" && key.target !== queryField) void topLevel.next();
});
programs.addEventListener("change", () => {
  open(slots.find((it) => it.id === programs.value) ?? shelf.OWN);
});
dialects.addEventListener("change", () => {
  save();
  editor.checkAgain();
});
addEventListener("hashchange", openLink);
// Another tab has edited this program. Showing that keeps this tab from writing the old text back.
addEventListener("storage", (change) => {
  const latest = change.key?.endsWith(`.${slot.id}`) && shelf.load(slot);
  if (latest && latest.text !== editor.text) editor.open(latest.text);
});
compiled.catch((error) => notify(`The engine could not be loaded: ${error}`));

programs.prepend(new Option(shelf.OWN.title, shelf.OWN.id));
byId("examples", HTMLElement).append(...shelf.EXAMPLES.map((it) => new Option(it.title, it.id)));
showState("idle");
if (!(await openLink())) openLastChosen();
