// A place to write APL, with colour and Tab completion. The prompt is one, and so is the editor.

import { button, byId, coloured } from "./dom.js";
import { replaceInField } from "./keypad.js";
import { oneAtATime } from "./link.js";

/** Longer text than this is left plain. */
const LONGEST_COLOURED = 50_000;

export class Field {
  /** Whether the text is APL, rather than an answer to a question. */
  isCode = true;
  /** Resolves when the last Tab has had its effect. */
  completed = Promise.resolve();

  /**
   * @param {string} id that of the textarea
   * @param {import("./link.js").Link} link
   * @param {import("./keypad.js").Keypad} keypad
   */
  constructor(id, link, keypad) {
    this.link = link;
    this.area = /** @type {HTMLTextAreaElement} */ (byId(id));
    this.copy = /** @type {HTMLElement} */ (this.area.previousElementSibling);
    keypad.serve(this.area);
    this.area.addEventListener("input", () => this.#show());
    this.area.addEventListener("keydown", (event) => this.#key(event));
    for (const moved of ["keyup", "click"]) this.area.addEventListener(moved, this.#colour);
  }

  get text() {
    return this.area.value;
  }

  set text(text) {
    this.area.value = text;
    this.#show();
  }

  #show() {
    byId("choices").hidden = true;
    // An empty last line has a height only if something follows it.
    this.copy.textContent = `${this.text}\n`;
    this.#colour();
  }

  #colour = oneAtATime(async () => {
    const text = this.text;
    if (!text || !this.isCode || text.length > LONGEST_COLOURED) return;
    const words = await this.link.ask("colour", {
      text,
      before: text.slice(0, this.area.selectionStart),
    });
    if (words && text === this.text) this.copy.replaceChildren(coloured(words), "\n");
  });

  /** The cursor's line, as far as the cursor. */
  #lineSoFar() {
    return this.text.slice(0, this.area.selectionStart).split("\n").at(-1) ?? "";
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    // With nothing to complete, or once the choices are shown, Tab moves on as it usually does.
    const isPlainTab = event.key === "Tab" && !event.shiftKey && !event.ctrlKey && !event.altKey;
    if (!isPlainTab || !this.#lineSoFar().trim() || this.#tried === this.text) return;
    event.preventDefault();
    this.completed = this.#complete();
  }

  /** The text that Tab could add nothing to. */
  #tried = "";

  async #complete() {
    const [before, end] = [this.text, this.area.selectionStart];
    const answer = await this.link.ask("complete", { text: this.#lineSoFar() });
    // More may have been typed meanwhile, after the cursor.
    if (!answer || !this.text.startsWith(before.slice(0, end))) return;
    /** @type {{typed: string, common: string, choices: {text: string, label: string}[]}} */
    const { typed, common, choices } = answer;
    const start = end - typed.length;
    const isGain = common.trim() !== "" && (choices.length === 1 || common.length >= typed.length);
    const kept = isGain ? common : typed;
    const ahead = this.area.selectionStart - end;
    if (kept !== typed) replaceInField(this.area, start, end, kept);
    this.area.selectionStart = this.area.selectionEnd = start + kept.length + ahead;
    if (choices.length !== 1 || kept === typed) this.#tried = this.text;
    const choose = (/** @type {string} */ text) =>
      replaceInField(this.area, start, start + kept.length, text);
    const buttons = choices
      .slice(0, 100)
      .map(({ text, label }) => button(".code", label, () => choose(text)));
    byId("choices").replaceChildren(...buttons);
    byId("choices").hidden = choices.length < 2;
  }
}
