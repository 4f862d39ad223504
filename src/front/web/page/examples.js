// Makes the examples in a page of help or of the course run at a click.

import { button } from "./dom.js";

/** The commands that are whole as they stand, and change nothing that the user has written. */
const HARMLESS =
  /^\](learn (next|hint|solution|again|check|fetch|help|[\d.]+[a-z]?)|help [a-z ]+|(plot|view) [^←⍎⎕]*\d[^←⍎⎕]*)$/;

/**
 * @param {HTMLElement} view
 * @param {import("./prompt.js").Prompt} prompt
 */
export function makeRunnable(view, prompt) {
  for (const typed of view.querySelectorAll(".typed")) {
    const lines = (typed.textContent ?? "").replace(/\n$/, "");
    const code = lines.replace(/^( {6}|\S+\]> )/gm, "");
    const run = button(".plain", lines, () => prompt.run(code));
    run.title = "Run this";
    typed.replaceWith(run);
  }
  for (const code of view.querySelectorAll(".page p > code")) {
    const line = code.textContent ?? "";
    if (HARMLESS.test(line))
      code.replaceWith(button(".plain.command", line, () => prompt.run(line)));
  }
  return view;
}
