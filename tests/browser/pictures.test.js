// Pictures on the page, and the solitaires played by clicking.

import assert from "node:assert/strict";
import { test } from "node:test";
import { button, enter, open, ready, sees, seriousFaults, shownBy, type } from "./common.js";

const lastLine = (page) => page.locator(".line > button.code").last().textContent();

/** Waits for a new drawing of the table, after something that enters a line. */
async function redrawn(page, action) {
  await page.evaluate(() => (window.table = document.querySelector(".is-clickable")));
  await action();
  await page.waitForFunction(
    () => !window.table.isConnected && document.body.dataset.state === "ready",
  );
}

/** Where a person would click: on the name of the topmost card that has this line, or its label. */
function placeOf(page, line) {
  return page.evaluate((line) => {
    const shapes = [...document.querySelectorAll("[data-line]")];
    const group = shapes.findLast((it) => it.dataset.line === line);
    const names = [...group.querySelectorAll("text")].filter(
      (it) => !/^[♠♥♦♣]$/.test(it.textContent),
    );
    const { x, y, width, height } = (names.at(-1) ?? group).getBoundingClientRect();
    return [x + width / 2, y + height / 2];
  }, line);
}

async function click(page, line, press = (x, y) => page.mouse.click(x, y)) {
  const place = await placeOf(page, line);
  await redrawn(page, () => press(...place));
  assert.equal(await lastLine(page), line);
}

async function deal(page, game, start) {
  await enter(page, `)load ${game}`);
  await enter(page, start);
  await page.waitForFunction(() => {
    const { scrollTop, clientHeight, scrollHeight } = document.querySelector("#scroller");
    return scrollTop + clientHeight >= scrollHeight - 1;
  });
}

const words = (page) => page.locator(".is-clickable svg > text").allTextContents();

for (const [transport, game, start] of [
  ["file", "klondike", "⎕RL←5 ⋄ NEW 1"],
  ["server", "spider", "⎕RL←1 ⋄ NEW 1"],
]) {
  test(`a game of ${game} is won by clicks, and the table never moves`, async (t) => {
    const page = await open(t, transport);
    await deal(page, game, start);
    const bottom = async () => {
      const { y, height } = await page.locator(".is-clickable").boundingBox();
      return Math.round(y + height);
    };
    const first = await bottom();
    while (!(await words(page)).includes("The game is won.")) {
      await click(page, "HINT");
      const hint = (await words(page)).join(" ");
      const move = hint.match(/Hint: ((\d+ \d+) MOVE \d+|STOCK)/);
      assert.ok(move, hint);
      // A hint has picked its cards up.
      if (move[2]) await click(page, "SHOW").then(() => click(page, `PICK ${move[2]}`));
      await click(page, move[1]);
      assert.ok(Math.abs((await bottom()) - first) <= 1);
    }
    assert.equal(await page.locator(".is-clickable").count(), 1);
  });
}

test("on a phone, taps move cards, and the referee gives its reasons", async (t) => {
  const page = await open(t, "file", { viewport: { width: 375, height: 667 }, hasTouch: true });
  const tap = (line) => click(page, line, (x, y) => page.touchscreen.tap(x, y));
  await deal(page, "klondike", "⎕RL←3 ⋄ NEW 3");
  await tap("PICK 1 1");
  await tap("1 1 MOVE 2");
  assert.match((await words(page)).join(" "), /A♦ cannot go on 9♣/);
  for (const line of ["PICK 1 1", "1 1 MOVE 9", "STOCK", "UNDO", "UNDO", "NEW 1"]) await tap(line);
});

test("quick clicks each meet the drawing that the last has left, and keys work too", async (t) => {
  const page = await open(t, "file");
  await deal(page, "klondike", "⎕RL←3 ⋄ NEW 3");
  await page.evaluate(
    (places) => {
      for (const [clientX, clientY] of places) {
        const event = new MouseEvent("click", { clientX, clientY, bubbles: true });
        document.elementFromPoint(clientX, clientY).dispatchEvent(event);
      }
    },
    [await placeOf(page, "PICK 1 1"), await placeOf(page, "PICK 2 1")],
  );
  await sees(page, ".line", "1 1 MOVE 2");
  await ready(page);
  await page.focus('[data-line="HINT"]');
  await redrawn(page, () => page.keyboard.press("Enter"));
  assert.equal(await page.evaluate(() => document.activeElement.dataset.line), "HINT");
  assert.deepEqual(await seriousFaults(page), []);
});

test("the strategist's game is shown move by move, until Stop", async (t) => {
  const page = await open(t, "file");
  await deal(page, "klondike", "⎕RL←3 ⋄ NEW 3");
  // A move is on show for too short a time to be sure of seeing it by looking now and then.
  await page.evaluate(() => {
    const moves = new Set();
    const note = () => {
      const text = document.querySelector(".is-clickable")?.textContent ?? "";
      moves.add(text.match(/MOVE \d+ +⍝ (A[♦♣])/)?.[1] ?? "");
      document.body.dataset.moves = [...moves].join("");
    };
    new MutationObserver(note).observe(document.body, { childList: true, subtree: true });
  });
  await page.mouse.click(...(await placeOf(page, "PLAY")));
  await page.locator('body[data-moves="A♦A♣"]').waitFor();
  await button(page, "Stop").click();
  await sees(page, ".report", "INTERRUPT");
  assert.equal(await page.locator(".is-clickable").count(), 1);
});

test("a click can answer a question, and hostile labels stay text", async (t) => {
  const page = await open(t, "file");
  const label = '<img src=x onerror="document.title=1">';
  await type(page, `⎕DRAW'rect'(0 0 500 40)'' '${label}' '"<b>' ⋄ ⌽⍞`);
  await sees(page, "#prompt-label", "?");
  assert.equal(await page.locator(".figure text").textContent(), label);
  await page.click("[data-line]");
  await sees(page, ".result", '>b<"');
  assert.equal(await page.locator("#transcript :is(img, b)").count(), 0);
});

test("an animation plays, pauses and steps", async (t) => {
  const page = await open(t, "file");
  const caption = () => page.locator('.frame[display="inline"] text').last().textContent();
  await enter(page, "]view 60 2 2⍴⍳7");
  await sees(page, '.frame[display="inline"]', /frame [3-9]/);
  await button(page, "Pause").click();
  await page.getByRole("slider").press("Home");
  await button(page, "Step a frame").click();
  assert.match(await caption(), /frame 2$/);
  await button(page, "Back a frame").dblclick();
  assert.match(await caption(), /frame 60$/);
  await enter(page, "]plot 1 3 2 -title=Three");
  assert.deepEqual(await seriousFaults(page), []);
});

test("Enter steps through a demo", async (t) => {
  const page = await open(t, "server");
  await enter(page, "(⊂'⍝ A sum' '+/⍳4' '2×3')⎕NPUT'talk.apl'");
  await enter(page, "]demo talk");
  assert.equal(await shownBy(page, () => page.keyboard.press("Enter")), "10");
  assert.equal(await lastLine(page), "⍝ A sum\n+/⍳4");
  assert.equal(await page.locator(".line").count(), 3);
});
