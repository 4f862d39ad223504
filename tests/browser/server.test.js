// What only `aplomb --web` does, as a browser sees it. `tests/web.rs` tests what it refuses.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { button, enter, openTab, profile, ready, scratch, sees, server, type } from "./common.js";

test("it has the user's files, and a reload keeps the session", async (t) => {
  const folder = scratch(t);
  writeFileSync(join(folder, "mine.apl"), "x←5\n");
  const page = await openTab(
    await profile(t),
    (await server(t, ["--load", "mine"], folder)).address,
  );
  await enter(page, "x+←1\n)save other");
  assert.match(readFileSync(join(folder, "other.apl"), "utf8"), /x←6/);
  await type(page, "{∇⍵}x←7");
  await sees(page, ".line", "x←7");
  await page.reload();
  await sees(page, "#transcript", "other.apl saved");
  await button(page, "Stop").click();
  await ready(page);
  assert.equal(await enter(page, "x"), "7");
});

test("one tab does not write over the text in another's editor", async (t) => {
  const { address } = await server(t);
  const one = await openTab(await profile(t), address);
  const two = await openTab(one.context(), address);
  await enter(one, ")ed F");
  await two.waitForSelector("#editor");
  await one.fill("#editor-text", "R←F N ⍝ mine");
  // One tab's storage takes a moment to reach another, though less than a person takes to switch.
  await two.waitForFunction(() => Object.values(localStorage).join().includes("⍝ mine"), null, {
    polling: 50,
  });
  await two.fill("#input", "1");
  await one.reload();
  await sees(one, "#editor pre", "⍝ mine");
});

test("the sandbox and the limits apply", async (t) => {
  const { address, folder } = await server(t, ["--sandbox", "--max-memory", "20M"]);
  const page = await openTab(await profile(t), address);
  assert.match(await enter(page, ")save work"), /--sandbox denies/);
  assert.match(await enter(page, "1e7⍴0.5"), /WS FULL/);
  await page.setInputFiles("#file-input", {
    name: "a.txt",
    mimeType: "text/plain",
    buffer: Buffer.from("a"),
  });
  await sees(page, "#transcript", "a.txt was not added");
  assert.deepEqual(readdirSync(folder), []);
});

test(")off asks about unsaved work, and then ends the run", async (t) => {
  const { address, child } = await server(t);
  const page = await openTab(await profile(t), address);
  await type(page, "x←1\n)off");
  await sees(page, "#prompt-label", "unsaved work");
  const [[code]] = await Promise.all([once(child, "exit"), type(page, "n")]);
  assert.equal(code, 0);
  await sees(page, "#notices", /has ended|no longer running/);
});

test("Ctrl-C in the terminal ends the run, and keeps unsaved work", async (t) => {
  const { address, child, folder } = await server(t);
  const page = await openTab(await profile(t), address);
  await type(page, "{∇⍵}x←4242");
  await sees(page, "body[data-state=busy] .line", "4242");
  child.kill("SIGINT");
  assert.equal((await once(child, "exit"))[0], 130);
  const state = join(folder, ".state/aplomb");
  const recovery = readdirSync(state).find((name) => name.startsWith("recovery-p2"));
  assert.match(readFileSync(join(state, recovery), "utf8"), /x←4242/);
});
