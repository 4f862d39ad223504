#!/usr/bin/env node
// `script.js FILE` runs a script in the single file, in Chromium, and prints what it shows. So the
// benchmark can take it for `aplomb`. A browser optimises code only after it has run for a while, so
// the script is run three times, or `RUNS` times, and the last of them is printed.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { chromium } from "playwright-core";

const executablePath =
  process.env.CHROMIUM ?? execFileSync("which", ["chromium"]).toString().trim();
const browser = await chromium.launch({ executablePath });
const page = await browser.newPage();
await page.goto(new URL("../../target/aplomb.html", import.meta.url).href);
for (let runsLeft = Number(process.env.RUNS ?? 3); runsLeft > 0; runsLeft--) {
  await page.evaluate(() => document.getElementById("transcript").replaceChildren());
  await page.fill("#input", `)clear\n${readFileSync(process.argv[2], "utf8")}`);
  await page.press("#input", "Enter");
  await page.waitForSelector("body[data-state=ready] .line", { timeout: 0 });
  await page.waitForTimeout(500);
}
console.log((await page.locator("#transcript pre").allInnerTexts()).join(""));
await browser.close();
