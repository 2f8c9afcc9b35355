// The library in WebAssembly, where a `usize` has 32 bits and the clocks are the host's.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { instantiate } from "../page/module.ts";
import type { Event, Program } from "../page/protocol.ts";
import { files } from "./site.ts";

const [, bytes] = [...files].find(([name]) => name.endsWith(".wasm")) ?? assert.fail("no module");
const module = await WebAssembly.compile(bytes);

/** Gives a function that runs a query, and returns its output and its first answer or its error. */
async function start(): Promise<(query: string, program?: Partial<Program>) => string> {
  let said = "";
  const serve = await instantiate(module, (event: Event) => {
    if (event.type === "output") said += event.text;
    else if (event.type === "answer") said += event.bindings.map((it) => it.text).join(", ");
    else said += event.type === "error" ? event.message : event.type;
  });
  return (query, program) => {
    said = "";
    serve({ type: "query", query, program: { text: "", dialect: "iso", ...program } });
    return said;
  };
}

test("the limits hold, and the engine works after each", async () => {
  const ask = await start();
  assert.match(ask("repeat, fail", { seconds: 0.2 }), /time limit/);
  assert.match(ask("sleep(1000)", { seconds: 0.2 }), /time limit/);
  assert.match(ask("catch(call_with_time_limit(0.1, (repeat, fail)), E, true)"), /time_limit/);
  assert.match(ask("call_with_inference_limit((repeat, fail), 999, R)"), /inference_limit/);
  assert.match(
    ask("grow(_)", { text: "grow(L) :- length(L, 999999), grow(_), L = []." }),
    /memory/,
  );
  // Each of these would be small, or zero, if it were cut down to 32 bits.
  for (const size of ["536870912", "2147483649", "4294967297"]) {
    assert.match(ask(`length(_, ${size})`), /memory/);
    assert.match(ask(`format(atom(_), "~*c", [${size}, 0'a])`), /memory/);
    assert.match(ask(`_ is 1 << ${size}`), /memory|resource/);
    assert.equal(ask(`arg(${size}, f(a), _)`), "no");
  }
  assert.equal(ask("X is 2 ^ 64"), "X = 18446744073709551616");
});

test("the date and the entropy are the host's", async () => {
  const [one, other] = [await start(), await start()];
  const draw = "X is random(1 << 60)";
  assert.notEqual(one(draw), other(draw));
  const before = Math.floor(Date.now() / 1000);
  const now = Number(one("X is realtime").slice("X = ".length));
  assert.ok(before <= now && now <= Date.now() / 1000, `${now}`);
});

test("what needs a system fails with an error", async () => {
  const ask = await start();
  for (const goal of [
    "open(f, write, _)",
    "shell(ls)",
    "consult(f)",
    "tmp_file_stream(text, _, _)",
  ]) {
    assert.match(ask(`catch(${goal}, error(_, _), Caught = yes)`), /Caught = yes/, goal);
  }
  assert.equal(ask("environ(_, _)"), "no");
  assert.equal(ask("prolog_pid(Pid)"), "Pid = 0");
});

test("tabling works", async () => {
  const text = readFileSync(new URL("../programs/routes.pl", import.meta.url), "utf8");
  assert.equal((await start())("distance(harbour, castle, Miles)", { text }), "Miles = 10");
});

/** `tests/conformance/main.rs` describes their format. */
const CASES = [
  "arithmetic",
  "bignums",
  "iso_arithmetic",
  "iso_atoms",
  "iso_control",
  "iso_database",
].concat(["iso_terms", "lists", "text", "format", "coroutines", "clpfd", "gnu_fd", "swi_strings"]);

for (const name of CASES) {
  test(`conformance: ${name}`, async () => {
    const read = (file: string): string =>
      readFileSync(new URL(`../../../tests/conformance/${file}`, import.meta.url), "utf8");
    const [ask, driver] = [await start(), read("driver.pl")];
    const lines = read(`${name}.cases`).split("\n");
    const failures = lines.filter((line, number) => {
      const [, goals, expected] = line.match(/^([^%].*) %=> (.*)$/) ?? [];
      // There are no files, and the last digit of `exp/1` is up to the platform's maths library.
      if (!goals || /\bopen\(|e =:= exp\(1\)/.test(goals)) return false;
      const codes = JSON.stringify([...goals].map((it) => it.codePointAt(0)));
      // Another text makes another engine.
      const text = `${driver}% ${number}`;
      const said = ask(`open_string(${codes}, _Goals), run_stream(call, _Goals)`, {
        text,
        dialect: name.startsWith("swi_") ? "swi" : "iso",
      });
      const [, printed, outcome] = said.match(/^(.*)\|\|\|(.*)$/s) ?? [];
      return expected !== (printed ? `prints ${JSON.stringify(printed)} ${outcome}` : outcome);
    });
    assert.ok(lines.length > 10, name);
    assert.deepEqual(failures, []);
  });
}
