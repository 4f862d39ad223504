// What only the single file does: keeping work in the browser, and running with less.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync, statSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { firefox } from "playwright-core";
import {
  FILE,
  ROOT,
  button,
  enter,
  holds,
  open,
  openTab,
  prefixWorker,
  profile,
  program,
  ready,
  sees,
  stored,
  type,
} from "./common.js";

const has = (text) => (record) => record.source.includes(text);

/** Serves the file, and notes all that is asked for. */
async function staticHost(t) {
  const asked = [];
  const host = createServer((request, response) => {
    asked.push(request.url);
    response.setHeader("Content-Type", "text/html").end(readFileSync(new URL(FILE)));
  }).listen(0, "127.0.0.1");
  t.after(() => host.close());
  await once(host, "listening");
  return { address: `http://127.0.0.1:${host.address().port}/class.html`, asked };
}

test("it is under 4 MB, and works from a static host", async (t) => {
  assert.ok(statSync(new URL(FILE)).size < 4e6);
  const { address, asked } = await staticHost(t);
  const page = await openTab(await profile(t), address);
  assert.equal(await enter(page, "⍴DEAL 5"), "2 2 5");
  assert.deepEqual(asked, ["/class.html"]);
});

test("the workspace and the files survive a reload and a closed tab", async (t) => {
  const first = await open(t, "file");
  await enter(
    first,
    "x←1 ⋄ 'kept'⎕NPUT'a.txt'\n)save mine\nx←4242 ⋄ ⎕LX←'x←0'\n∇F;x\nx←'local' ⋄ ÷0\n∇\nF\n]debug",
  );
  await stored(first, "workspaces", has("÷0"));
  await first.reload();
  assert.equal(await enter(first, "x"), "4242");
  await first.close();
  const second = await openTab(first.context(), FILE);
  assert.equal(await enter(second, "(⍕x),4↑⊃⎕NGET'a.txt'"), "4242kept");
  assert.equal(await enter(second, ")save"), "mine.apl saved");
});

test("a reload loses neither the start of a paste nor half a definition", async (t) => {
  const page = await open(t, "file");
  await type(page, "x←4242\n{∇⍵}0");
  await stored(page, "workspaces", has("4242"));
  await page.reload();
  await enter(page, "∇R←F N\nR←N+x");
  await page.reload();
  await holds(page, "input", "∇R←F N\nR←N+x\n");
  assert.equal(await enter(page, `${await page.inputValue("#input")}∇\nF 1`), "4243");
});

test("two tabs keep their own workspaces, and share their files and progress", async (t) => {
  const one = await open(t, "file");
  await enter(one, "x←'one'\n]learn 1.2\nDouble←{2×⍵}");
  await stored(one, "workspaces", has("Double"));
  const two = await openTab(one.context(), FILE);
  await enter(two, "x←'two'\n)save shared\n]learn 1.5\nAverage←{0.5×⍺+⍵}");
  await stored(two, "workspaces", has("Average"));
  await stored(two, "files", (file) => atob(file.data).includes("done Average"));
  assert.match(await enter(one, ")save shared"), /not saved/);
  for (const [page, x] of [
    [one, "one"],
    [two, "two"],
  ]) {
    await page.reload();
    assert.equal(await enter(page, "x"), x);
    await sees(page, "#course-progress", /^2 of/);
  }
});

test("unsaved work that a command gives up can be opened again", async (t) => {
  const page = await open(t, "file");
  await enter(page, "x←777\n)clear");
  await stored(page, "workspaces", (record) => record.name === "");
  await page.getByRole("tab", { name: "Workspace" }).click();
  await Promise.all([
    page.waitForEvent("load"),
    page.getByRole("button", { name: /^Open p2/ }).click(),
  ]);
  assert.equal(await enter(page, "x"), "777");
});

test("a variable that is too large to keep is named, and the rest is kept", async (t) => {
  const page = await open(t, "file");
  await enter(page, "big←⍳1e7 ⋄ small←555");
  await sees(page, "#notices", /Too large.*: big\./);
  await stored(page, "workspaces", has("555"));
  assert.equal(await enter(page, "≢big"), "10000000");
});

test("a crash of the interpreter costs only its line", async (t) => {
  const context = await profile(t);
  await prefixWorker(
    context,
    "Date.prototype.getTimezoneOffset = () => { throw new WebAssembly.RuntimeError('unreachable'); };",
  );
  const page = await openTab(context, FILE);
  await enter(page, "x←99 ⋄ 'kept'⎕NPUT'a.txt'");
  assert.match(await enter(page, "⎕TS"), /A bug has stopped aplomb/);
  assert.equal(await enter(page, "(⍕x),4↑⊃⎕NGET'a.txt'"), "99kept");
});

for (const [trouble, said, breakStorage] of [
  [
    "denied",
    /denies/,
    () =>
      (IDBFactory.prototype.open = () => {
        throw new DOMException("", "SecurityError");
      }),
  ],
  [
    "full",
    /is full/,
    () =>
      (IDBObjectStore.prototype.put = () => {
        throw new DOMException("", "QuotaExceededError");
      }),
  ],
]) {
  test(`it says so if storage is ${trouble}, and works on`, async (t) => {
    const context = await profile(t);
    await context.addInitScript(breakStorage);
    const page = await openTab(context, FILE);
    await enter(page, "x←5 ⋄ 'here'⎕NPUT'a.txt'");
    await sees(page, "#notices", said);
    assert.equal(await enter(page, "x,≢⊃⎕NGET'a.txt'"), "5 5");
  });
}

test("the first stored form and the first link form open", async (t) => {
  const sample = (name) => readFileSync(join(ROOT, "tests/formats", name), "utf8");
  const page = await open(t, "file");
  await page.evaluate(
    async ({ database, local }) => {
      const opening = indexedDB.open("aplomb");
      await new Promise((resolve) => (opening.onsuccess = resolve));
      const transaction = opening.result.transaction(Object.keys(database), "readwrite");
      for (const [table, records] of Object.entries(database))
        records.forEach((it) => transaction.objectStore(table).put(it));
      await new Promise((resolve) => (transaction.oncomplete = resolve));
      for (const [key, value] of Object.entries(local))
        localStorage.setItem(key, JSON.stringify(value));
    },
    JSON.parse(sample("browser-1.json")),
  );
  const later = await openTab(page.context(), FILE + sample("link-1.txt").trim());
  await sees(later, ".card pre", "+/⍳100 ⍝ ♠");
  await sees(later, "#editor pre", "half←{⍵÷");
  assert.equal(await enter(later, "⎕WSID,(⍕twice X),4↑⊃⎕NGET'notes.txt'"), "mine2 4 6note");
  await later.getByRole("tab", { name: "Course" }).click();
  await sees(later, "#course-progress", /^1 of/);
  await later.goto(`${FILE}#apl2=abc`);
  await sees(later, ".card", "later release");
});

test("a teacher's lessons and workspaces are built in", async (t) => {
  const page = await openTab(await profile(t), FILE.replace(".html", "-class.html"));
  await button(page, "Your class: lessons").click();
  await sees(page, "#lesson", "<b>this</b> is not markup");
  await enter(page, ")load table");
  assert.match(await enter(page, "Chips←+/"), /Right!/);
  assert.equal(await enter(page, "Chips STACK"), "35");
});

async function runsAndStops(page, said) {
  assert.match(await enter(page, "x←7 ⋄ HAND1 SCORE 0"), /^PLAYER1 JT982/);
  for (const line of ["{∇⍵}0", "⎕DL 999"]) {
    await type(page, line);
    await sees(page, "body[data-state=busy] .line", line);
    await button(page, "Stop").click();
    await ready(page);
    assert.match(await page.innerText("#transcript > :nth-last-child(1 of :not(.offer))"), said);
  }
  assert.equal(await enter(page, "x+⎕\n1"), "8");
}

test("without JSPI it runs and stops, and says that it cannot ask", async (t) => {
  const context = await profile(t);
  await prefixWorker(context, "delete WebAssembly.Suspending;");
  await runsAndStops(await openTab(context, (await staticHost(t)).address), /INTERRUPT/);
  const page = await openTab(context, FILE);
  await runsAndStops(page, /can only stop aplomb by force/);
  assert.match(await enter(page, "⍞"), /cannot wait for an answer/);
});

test("it works in Firefox", async (t) => {
  const executablePath = program(process.env.FIREFOX ?? "firefox-esr", "firefox");
  const browser = await firefox.launch({ channel: "moz-firefox", executablePath });
  t.after(() => browser.close());
  const page = await openTab(await browser.newContext(), FILE);
  await runsAndStops(page, /INTERRUPT/);
  await stored(page, "workspaces", has("x←7"));
  await page.reload();
  assert.equal(await enter(page, "x"), "7");
});
