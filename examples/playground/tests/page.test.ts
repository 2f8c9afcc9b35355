// The page in a browser, used as a visitor would use it.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { deflateSync, gzipSync } from "node:zlib";
import type { BrowserContextOptions, Page } from "playwright-core";
import { files, openSite } from "./site.ts";

const site = await openSite();
after(site.close);

/** Any visit fails if the page throws, or asks for anything from elsewhere. */
function visit(name: string, use: (page: Page) => Promise<void>, options?: BrowserContextOptions) {
  test(name, async () => {
    const context = await site.browser.newContext(options);
    const faults: string[] = [];
    context.setDefaultTimeout(120_000);
    context.on("weberror", (error) => faults.push(String(error.error())));
    context.on("console", (line) => line.type() === "error" && faults.push(line.text()));
    context.on("request", (it) => it.url().startsWith(site.address) || faults.push(it.url()));
    try {
      const page = await context.newPage();
      await page.goto(site.address);
      await page.waitForSelector("body[data-state]");
      await use(page);
    } finally {
      await context.close();
    }
    assert.deepEqual(faults, []);
  });
}

const press = (page: Page, name: string) => page.getByRole("button", { name, exact: true }).click();
const program = async (page: Page) => (await page.locator(".cm-line").allTextContents()).join("\n");
const latest = (page: Page) => page.locator(".entry").last();

/** What has come of the latest query, once the engine has stopped. */
async function outcome(page: Page): Promise<string[]> {
  await page.waitForSelector("body:not([data-state=running])");
  return latest(page).locator("> :not(.query)").allInnerTexts();
}

async function start(page: Page, query: string): Promise<void> {
  await page.fill("#query", query);
  await page.press("#query", "Enter");
}

async function ask(page: Page, query: string): Promise<string[]> {
  await start(page, query);
  return outcome(page);
}

async function write(page: Page, text: string): Promise<void> {
  await page.selectOption("#programs", "own");
  await page.fill(".cm-content", text);
}

function linkTo(draft: unknown): string {
  return `${site.address}#share=${deflateSync(JSON.stringify(draft)).toString("base64url")}`;
}

test("the download is under 1.5 MB compressed", (context) => {
  const bytes = [...files.values()].reduce((sum, file) => sum + gzipSync(file).length, 0);
  context.diagnostic(`${bytes} bytes`);
  assert.ok(bytes < 1_500_000, `${bytes} bytes`);
});

visit("the keyboard alone asks, goes on, stops and goes back", async (page) => {
  await page.focus(".cm-content");
  for (let tabs = 0; await page.locator("#query:not(:focus)").count(); tabs++) {
    assert.ok(tabs < 10, "Tab leads from the editor to the query box");
    await page.keyboard.press("Tab");
  }
  await page.keyboard.press("Enter");
  assert.deepEqual(await outcome(page), ["Who = ada"]);
  await page.keyboard.press(";");
  assert.deepEqual(await outcome(page), ["Who = ada", "Who = alan"]);
  await page.keyboard.press("Escape");
  assert.deepEqual(await outcome(page), ["Who = ada", "Who = alan", "yes"]);
  assert.deepEqual(await ask(page, "?- parent(finn, _)"), ["no"]);
  await page.keyboard.press("ArrowUp");
  await page.keyboard.press("ArrowUp");
  assert.equal(await page.inputValue("#query"), "grandparent(Who, dora).");
});

visit("all answers end, or pause if they never would", async (page) => {
  await ask(page, "member(X, [a, b]), write(X).");
  await press(page, "All");
  assert.deepEqual(await outcome(page), ["a", "X = a", "b", "X = b", "yes"]);
  await ask(page, "between(0, inf, X).");
  await press(page, "All");
  assert.deepEqual((await outcome(page)).slice(-2), ["X = 500", "Paused after 500 more answers."]);
});

visit("Stop ends a loop, keeps its output, and the next query works", async (page) => {
  await start(page, "write(looping), repeat, fail.");
  await latest(page).locator(".output").waitFor();
  await press(page, "Stop");
  assert.deepEqual(await outcome(page), ["looping", "stopped"]);
  await start(page, "repeat, fail.");
  assert.deepEqual(await ask(page, "parent(dora, X)."), ["X = finn", "yes"]);
  const flood = await ask(page, "repeat, write(ha), fail.");
  assert.match(flood.at(-1) ?? "", /output limit/);
});

visit("the checker marks a mistake while typing, and its fix mends it", async (page) => {
  await write(page, "size('😀', List, N) :- lenght(List, N).");
  assert.equal(await page.textContent(".cm-lintRange"), "lenght(List, N)");
  assert.match((await ask(page, "size(_, [], N).")).join("\n"), /existence_error[\s\S]*length\/2/);
  await press(page, "1 problem");
  await page.locator(".cm-panel-lint .cm-diagnosticAction").first().click();
  await page.getByRole("button", { name: "No problems" }).waitFor();
  assert.equal(await program(page), "size('😀', List, N) :- length(List, N).");
  assert.deepEqual(await ask(page, "size(_, [a], N)."), ["N = 1", "yes"]);
});

visit("a proof is a tree that folds, and leads to its clauses", async (page) => {
  await page.fill("#query", "grandparent(ada, Who).");
  await press(page, "Why?");
  await outcome(page);
  const goals = page.locator(".proof code:visible");
  const steps = ["grandparent(ada,dora)", "parent(ada,ben)", "parent(ben,dora)"];
  assert.deepEqual(await goals.allTextContents(), steps);
  await page.locator(".leaf .place").last().click();
  assert.equal(await page.textContent(".cm-activeLine"), "parent(ben, dora).");
  await page.press("summary", "Enter");
  assert.deepEqual(await goals.allTextContents(), steps.slice(0, 1));
});

visit("the dialect can be chosen, and waiting constraints are shown", async (page) => {
  assert.deepEqual(await ask(page, 'X = "a", dif(Y, b).'), ["X = [97]\ndif(Y,b)", "yes"]);
  await page.selectOption("#dialects", "swi");
  assert.deepEqual(await ask(page, 'X = "a".'), ['X = "a"', "yes"]);
});

visit("each example is free of problems, and answers its queries", async (page) => {
  const cells = { family: 0, hess: 33, sudoku: 81, queens: 64, routes: 0 };
  for (const [id, count] of Object.entries(cells)) {
    await page.selectOption("#programs", id);
    await page.getByRole("button", { name: "No problems" }).waitFor();
    const suggestions = await page.locator(".suggestion").all();
    assert.ok(suggestions.length >= 2, id);
    for (const suggestion of suggestions.reverse()) {
      await suggestion.click();
      const shown = await outcome(page);
      assert.equal(await latest(page).locator(".answer, .proof").count(), 1, `${id}: ${shown}`);
      assert.equal(await latest(page).locator(".message").count(), 0, `${id}: ${shown}`);
    }
    assert.equal(await latest(page).locator("td").count(), count, id);
    if (id === "hess")
      assert.equal(await latest(page).locator("tr").first().textContent(), "8#169#225#1");
  }
});

visit("a program survives a reload, an example and a link", async (page) => {
  await write(page, "mine(é).");
  await page.reload();
  await page.waitForSelector(".cm-line");
  assert.equal(await program(page), "mine(é).");
  await page.selectOption("#programs", "family");
  await page.goto(
    linkTo({ text: ":- write(ran).\ntheirs(1).", dialect: "swi", query: "theirs(X)." }),
  );
  await page.getByText("came from a link").waitFor();
  await page.getByRole("button", { name: "No problems" }).waitFor();
  assert.equal(await page.locator(".entry").count(), 0);
  assert.equal(await page.inputValue("#dialects"), "swi");
  await press(page, "Run");
  assert.deepEqual(await outcome(page), ["ran", "X = 1", "yes"]);
  await page.fill(".cm-content", "edited.");
  await page.reload();
  await page.getByText("came from a link").waitFor();
  assert.equal(await program(page), "edited.");
  await page.selectOption("#programs", "own");
  assert.equal(await program(page), "mine(é).");
});

visit("a shared link opens elsewhere, and its text stays text", async (page) => {
  const markup = "<img src=x onerror=alert(1)>";
  const text = `p('${markup}') :- write('${markup}').\n:- '${markup}'.`;
  await write(page, text);
  await page.fill("#query", "why(p(X)).");
  await press(page, "Share");
  await page.waitForSelector("dialog[open]");
  const link = await page.inputValue("#link");
  await page.evaluate(() => localStorage.clear());
  await page.goto("about:blank");
  await page.goto(link);
  await page.getByText("came from a link").waitFor();
  assert.equal(await program(page), text);
  await press(page, "Run");
  await outcome(page);
  await ask(page, "p(X), throw(X).");
  for (const part of [".proof", ".output", ".message", ".ball"]) {
    assert.ok((await page.textContent(part))?.includes(markup), part);
  }
  assert.equal(await page.locator("main img[onerror]").count(), 0);
});

visit("a damaged or huge link says so", async (page) => {
  const whole = linkTo({ text: "a. b. c.", query: "a." });
  for (const link of [
    whole.slice(0, -8),
    linkTo([1]),
    linkTo({ text: " ".repeat(2e6), query: "" }),
  ]) {
    await page.goto("about:blank");
    await page.goto(link);
    await page.getByText("The link is damaged").waitFor();
    assert.match(await program(page), /family tree/);
  }
});

visit(
  "a narrow, dark screen shows every control",
  async (page) => {
    await page.selectOption("#programs", "hess");
    await ask(page, "hess(Grid).");
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 340);
    for (const id of ["programs", "dialects", "share", "run", "next", "all", "stop", "why"]) {
      const box = await page.locator(`#${id}`).boundingBox();
      assert.ok(box && box.x + box.width <= 340 && box.y + box.height <= 640, id);
    }
    await press(page, "Edit");
    assert.ok(await page.isVisible(".cm-content"), "the editor is shown");
    const background = await page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    assert.equal(background, "rgb(19, 20, 23)");
  },
  { viewport: { width: 340, height: 640 }, colorScheme: "dark" },
);
