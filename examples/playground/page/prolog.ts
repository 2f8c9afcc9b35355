// Colouring Prolog, in the editor and in the transcript.

import { HighlightStyle, StreamLanguage, type StringStream } from "@codemirror/language";
import { highlightCode, tags } from "@lezer/highlight";
import { type Child, element } from "./dom.ts";

interface State {
  isInComment: boolean;
  /** Whether the next token is the first of a clause. */
  isAtHead: boolean;
}

const CHARACTER_CODE = /^0'(?:\\(?:x[\da-f]+\\|\d+\\|.)|''|.)/iu;
const NUMBER =
  /^(?:0x[\da-f]+|0o[0-7]+|0b[01]+|\d+'[\da-z]+|\d+(?:_\d+)*(?:\.\d+(?:e[+-]?\d+)?)?)/i;
const QUOTED = /^(['"`])(?:\\(?:x[\da-f]+\\|\d+\\|.)|(?!\1)[^\\])*\1?/i;
const VARIABLE = /^[\p{Lu}_][\p{L}\p{N}\p{M}_]*/u;
const NAME = /^\p{L}[\p{L}\p{N}\p{M}_]*/u;
const SYMBOLS = /^(?:[-+*/\\^<>=~:.?@#&$]+|[!;|])/;
const CONTROL = new Set([":-", "-->", "?-", "->", "*->", "\\+", ";", "!"]);
const OPERATORS = new Set(["is", "mod", "rem", "div", "xor", "in", "ins", "dynamic", "table"]);

function token(stream: StringStream, state: State): string | null {
  if (state.isInComment || stream.match("/*")) {
    state.isInComment = !stream.match(/^.*?\*\//);
    if (state.isInComment) stream.skipToEnd();
    return "comment";
  }
  if (stream.eatSpace()) return null;
  if (stream.eat("%")) {
    stream.skipToEnd();
    return "comment";
  }
  const isAtHead = state.isAtHead;
  state.isAtHead = Boolean(stream.match(/^\.(?=\s|%|$)/));
  if (state.isAtHead) return null;
  if (stream.match(CHARACTER_CODE) || stream.match(NUMBER)) return "number";
  if (stream.match(QUOTED)) return "string";
  if (stream.match(VARIABLE)) return "variableName";
  if (stream.match(NAME)) {
    if (isAtHead) return "heading";
    return OPERATORS.has(stream.current()) && stream.peek() !== "(" ? "operator" : null;
  }
  if (stream.match(SYMBOLS)) return CONTROL.has(stream.current()) ? "keyword" : "operator";
  stream.next();
  return null;
}

export const prolog = StreamLanguage.define<State>({
  name: "prolog",
  startState: () => ({ isInComment: false, isAtHead: true }),
  token,
  indent: (state, _, context) => (state.isAtHead ? 0 : state.isInComment ? null : context.unit),
  languageData: {
    commentTokens: { line: "%", block: { open: "/*", close: "*/" } },
    closeBrackets: { brackets: ["(", "[", "{", '"'] },
  },
});

export const colours = HighlightStyle.define([
  { tag: tags.comment, class: "comment" },
  { tag: tags.number, class: "number" },
  { tag: tags.string, class: "quoted" },
  { tag: tags.variableName, class: "variable" },
  { tag: tags.heading, class: "head" },
  { tag: tags.keyword, class: "control" },
  { tag: tags.operator, class: "operator" },
]);

/** A long text is left plain, which is much quicker to lay out. */
export function coloured(text: string): HTMLElement {
  const MAX_LENGTH = 600;
  if (text.length > MAX_LENGTH) return element("code", "", text);
  const parts: Child[] = [];
  highlightCode(
    text,
    prolog.parser.parse(text),
    colours,
    (part, classes) => parts.push(classes ? element("span", classes, part) : part),
    () => parts.push("\n"),
  );
  return element("code", "", ...parts);
}
