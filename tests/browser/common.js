// Opens the page by either transport, and uses it as a person would.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const BINARY = process.env.APLOMB ?? join(ROOT, "target/debug/aplomb");
export const FILE = pathToFileURL(join(ROOT, "target/aplomb.html")).href;

export function program(...names) {
  const found = execFileSync("sh", [
    "-c",
    'for p; do command -v "$p" && break; done',
    "",
    ...names,
  ]);
  return found.toString().trim();
}

let browser;
after(() => browser?.close());

/** A browser with nothing stored in it. The test fails if a page throws, or fetches anything. */
export async function profile(t, options = {}) {
  browser ??= await chromium.launch({
    executablePath: program(process.env.CHROMIUM ?? "chromium"),
  });
  const context = await browser.newContext({ viewport: { width: 1280, height: 800 }, ...options });
  const faults = [];
  context.setDefaultTimeout(Number(process.env.PATIENCE ?? 30_000));
  context.on("weberror", (error) => faults.push(error.error().message));
  context.on("request", (request) => {
    if (!/^(file:.*aplomb[-\w]*\.html|blob:|data:|http:\/\/127\.0\.0\.1:)/.test(request.url()))
      faults.push(request.url());
  });
  t.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  return context;
}

/** Starts `aplomb --web` in an empty folder, or in the given one. */
export async function server(t, flags = [], folder = scratch(t)) {
  const env = { ...process.env, XDG_STATE_HOME: join(folder, ".state") };
  const child = spawn(BINARY, ["--web", "--no-open", "--port", "0", ...flags], {
    cwd: folder,
    env,
  });
  t.after(() => child.kill("SIGKILL"));
  const [printed] = await once(child.stdout, "data");
  return { address: printed.toString().trim(), folder, child };
}

export function scratch(t) {
  const folder = mkdtempSync(join(tmpdir(), "aplomb-"));
  t.after(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export async function openTab(context, address) {
  const page = await context.newPage();
  await page.goto(address);
  await ready(page);
  return page;
}

export async function open(t, transport, options) {
  const address = transport === "file" ? FILE : (await server(t)).address;
  return openTab(await profile(t, options), address);
}

export const ready = (page) => page.waitForSelector("body[data-state=ready] #glyphs button");

export const button = (page, name) => page.getByRole("button", { name, exact: true });

export async function type(page, text) {
  await page.fill("#input", text);
  await page.press("#input", "Enter");
}

/** Does something that enters a line, and gives the text of all that the last line shows. */
export async function shownBy(page, action) {
  await page.evaluate(() => (window.lastLine = [...document.querySelectorAll(".line")].at(-1)));
  await action();
  await page.waitForFunction(
    () =>
      [...document.querySelectorAll(".line")].at(-1) !== window.lastLine &&
      document.body.dataset.state === "ready",
  );
  return page.evaluate(() => {
    const parts = [...document.querySelector("#transcript").children];
    const shown = parts.slice(parts.findLastIndex((part) => part.matches(".line")) + 1);
    const text = (part) =>
      (part.querySelector(".result > pre") ?? part).innerText.replace(/ +$/gm, "").trimEnd();
    return shown
      .filter((part) => !part.matches(".offer"))
      .map(text)
      .join("\n");
  });
}

export const enter = (page, text) => shownBy(page, () => type(page, text));

export const sees = (page, where, text) =>
  page.locator(where).filter({ hasText: text }).first().waitFor();

/** Waits until a field has this value. */
export const holds = (page, id, value) =>
  page.waitForFunction(([id, value]) => document.getElementById(id).value === value, [id, value]);

/** Waits until the browser's database has a workspace or a file for which a test holds. */
export async function stored(page, table, test) {
  for (let tries = 0; tries < 600; tries++) {
    const all = await page.evaluate(async (table) => {
      const done = (request) =>
        new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
      return done(
        (await done(indexedDB.open("aplomb"))).transaction(table).objectStore(table).getAll(),
      );
    }, table);
    if (all.some(test)) return;
    await page.waitForTimeout(50);
  }
  assert.fail(`it never reached the ${table}`);
}

/** Has some code run first in each worker that the page starts. */
export function prefixWorker(context, code) {
  return context.addInitScript((code) => {
    window.Blob = class extends Blob {
      constructor(parts, options) {
        super(options?.type === "text/javascript" ? [code, ...parts] : parts, options);
      }
    };
  }, code);
}

const AXE = readFileSync(join(ROOT, "tests/browser/node_modules/axe-core/axe.min.js"), "utf8");

export async function seriousFaults(page) {
  await page.evaluate(AXE);
  const { violations } = await page.evaluate(() => window.axe.run());
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  return serious.map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
}
