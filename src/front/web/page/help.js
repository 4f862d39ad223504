// The help panel, which answers as ]help does, while the question is being typed.

import { button, byId, fromView, make } from "./dom.js";
import { makeRunnable } from "./examples.js";
import { oneAtATime } from "./link.js";
import { showPanel } from "./panels.js";

const QUESTIONS = [
  "sort each row",
  "remove duplicates",
  "average",
  "phrases",
  "glyphs",
  "system",
  "commands",
];

const KEYS = [
  ["Enter", "runs the line, and Shift-Enter starts another."],
  ["`", "and a key give a glyph. Point at a glyph below to see its key."],
  ["Tab", "completes a name, or turns the name of a glyph into the glyph."],
  ["↑", "brings back earlier lines."],
  ["Esc", "stops a computation. In the editor, it fixes the function."],
  ["F1", "gives help on the glyph at the cursor."],
];

/**
 * @param {import("./link.js").Link} link
 * @param {import("./prompt.js").Prompt} prompt
 * @param {import("./keypad.js").Keypad} keypad
 */
export function setUpHelp(link, prompt, keypad) {
  const query = /** @type {HTMLInputElement} */ (byId("help-query"));
  const start = make(
    "div",
    make(
      "p.offer.row",
      ...QUESTIONS.map((question) => button("", question, () => lookUp(question))),
    ),
    make("div.heading", make("h2", "Keys")),
    make("ul.list", ...KEYS.map(([key, words]) => make("li", make("kbd", key), words))),
  );
  byId("help-answer").append(start);

  const search = oneAtATime(async () => {
    const html = query.value.trim() && (await link.ask("help", { text: query.value }));
    const answer = html ? makeRunnable(fromView(html), prompt) : start;
    // Each row of a list of topics or phrases starts with what finds it.
    const isTopic = answer.querySelector(".page h2") !== null;
    for (const cell of answer.querySelectorAll(
      isTopic ? ".page li > p" : ".page li > p, td.term:first-child",
    )) {
      const name = cell.textContent ?? "";
      const topic = /^phrases?$/i.test(query.value.trim()) ? `phrases ${name}` : name;
      cell.replaceChildren(button(".plain.topic", name, () => lookUp(topic)));
    }
    byId("help-answer").replaceChildren(answer);
    byId("help-answer").scrollTop = 0;
  });

  /** @param {string} question */
  function lookUp(question) {
    query.value = question;
    showPanel("help");
    search();
  }

  keypad.serve(query);
  query.addEventListener("input", search);
  byId("help-form").addEventListener("submit", (event) => event.preventDefault());
  addEventListener("keydown", async (event) => {
    const field = event.target;
    if (event.key !== "F1") return;
    event.preventDefault();
    const text = field instanceof HTMLTextAreaElement ? field.value : "";
    const before = field instanceof HTMLTextAreaElement ? text.slice(0, field.selectionStart) : "";
    lookUp((await link.ask("topic", { text, before })) ?? "");
  });
}
