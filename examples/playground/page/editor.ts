// The program's editor, and the checker that watches it.

import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, indentUnit, syntaxHighlighting } from "@codemirror/language";
import * as lint from "@codemirror/lint";
import { highlightSelectionMatches, searchKeymap } from "@codemirror/search";
import { EditorState, type Extension, StateEffect, type Text } from "@codemirror/state";
import * as view from "@codemirror/view";
import { element } from "./dom.ts";
import { prose } from "./drawing.ts";
import { Engine } from "./engine.ts";
import { colours, prolog } from "./prolog.ts";
import type { Diagnostic, Dialect, Place } from "./protocol.ts";

const { EditorView } = view;
const CHECK_SECONDS = 5;
const dialectChanged = StateEffect.define();

export interface Listener {
  dialect(): Dialect;
  onEdit(): void;
  onRun(): void;
  /** `failure` says why the check did not finish. */
  onChecked(found: Diagnostic[], failure: string | undefined): void;
}

export class Editor {
  readonly #view: view.EditorView;
  readonly #listener: Listener;
  /** An engine of its own, so that checking goes on during a long query. */
  readonly #checker = new Engine();

  constructor(parent: HTMLElement, listener: Listener) {
    this.#listener = listener;
    this.#view = new EditorView({ parent });
  }

  get text(): string {
    return this.#view.state.doc.toString();
  }

  /** Shows another program. Undo does not lead back to the last one. */
  open(text: string): void {
    this.#view.setState(EditorState.create({ doc: text, extensions: this.#extensions() }));
    this.#view.scrollDOM.scrollTo(0, 0);
  }

  /** Replaces the text in a way that can be undone. */
  replace(text: string): void {
    this.#view.dispatch({ changes: { from: 0, to: this.#view.state.doc.length, insert: text } });
  }

  checkAgain(): void {
    this.#view.dispatch({ effects: dialectChanged.of(null) });
  }

  showProblems(): void {
    lint.openLintPanel(this.#view);
  }

  goTo(place: Place): void {
    const anchor = offset(this.#view.state.doc, place);
    const effects = EditorView.scrollIntoView(anchor, { y: "center" });
    this.#view.dispatch({ selection: { anchor }, effects });
    this.#view.focus();
  }

  #extensions(): Extension {
    const run = (): boolean => {
      this.#listener.onRun();
      return true;
    };
    return [
      view.lineNumbers(),
      view.highlightActiveLine(),
      view.highlightActiveLineGutter(),
      view.highlightSpecialChars(),
      view.placeholder("Write facts and rules here, or choose an example above."),
      history(),
      bracketMatching(),
      closeBrackets(),
      highlightSelectionMatches(),
      indentUnit.of("    "),
      prolog,
      syntaxHighlighting(colours),
      lint.lintGutter(),
      lint.linter(({ state }) => this.#check(state.doc), {
        delay: 400,
        needsRefresh: (update) =>
          update.transactions.some((it) => it.effects.some((effect) => effect.is(dialectChanged))),
      }),
      // Tab is left unbound, so that it moves on to the query box.
      view.keymap.of([
        { key: "Mod-Enter", run },
        ...closeBracketsKeymap,
        ...defaultKeymap,
        ...searchKeymap,
        ...historyKeymap,
        ...lint.lintKeymap,
      ]),
      EditorView.contentAttributes.of({ "aria-label": "Program" }),
      EditorView.updateListener.of((update) => update.docChanged && this.#listener.onEdit()),
    ];
  }

  async #check(text: Text): Promise<lint.Diagnostic[]> {
    const dialect = this.#listener.dialect();
    const program = { text: text.toString(), dialect, seconds: CHECK_SECONDS };
    const found: Diagnostic[] = [];
    let failure: string | undefined;
    const wasFinished = await this.#checker.serve({ type: "check", program }, (event) => {
      if (event.type === "diagnostic") found.push(event.diagnostic);
      if (event.type === "error") failure = event.message;
    });
    if (wasFinished) this.#listener.onChecked(found, failure);
    return found.map((diagnostic) => marked(text, diagnostic));
  }
}

function marked(text: Text, diagnostic: Diagnostic): lint.Diagnostic {
  const actions = diagnostic.fixes.map((fix): lint.Action => {
    const change = { from: offset(text, fix.start), to: offset(text, fix.end), insert: fix.text };
    const old = text.sliceString(change.from, change.to);
    return {
      name: nameOfFix(old, fix.text),
      // After an edit the places are out of date, and a new check is on its way.
      apply: (editor) => editor.state.doc.eq(text) && editor.dispatch({ changes: change }),
    };
  });
  const message = [diagnostic.message, diagnostic.help].filter(Boolean).join("\n");
  return {
    from: offset(text, diagnostic.start),
    to: offset(text, diagnostic.end),
    severity: diagnostic.severity === "note" ? "info" : diagnostic.severity,
    message,
    renderMessage: () => element("span", "", ...prose(message)),
    actions,
  };
}

function nameOfFix(old: string, text: string): string {
  const quote = (it: string): string => `“${it.length > 40 ? `${it.slice(0, 40)}…` : it.trim()}”`;
  if (!text) return old.trim() ? `Remove ${quote(old)}` : "Remove the space";
  return old ? `Change to ${quote(text)}` : `Insert ${quote(text)}`;
}

/** The editor counts UTF-16 units, and the engine code points. */
function offset(text: Text, [line, column]: Place): number {
  if (line > text.lines) return text.length;
  const { from, text: characters } = text.line(line);
  return from + [...characters].slice(0, column - 1).join("").length;
}
