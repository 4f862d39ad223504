// The line that is being typed: Enter, history, Stop, and questions from ⎕ and ⍞.

import { button, byId, textOf, warn } from "./dom.js";
import { Field } from "./field.js";

const FIRST_LINE = "HAND1 SCORE 0";
const SUGGESTIONS = [FIRST_LINE, "DEAL 5", "+/⍳100", "(⍳9)∘.×⍳9"];

export class Prompt {
  /** How far back in the history the line is from. */
  #back = 0;
  /** The line that was being typed before the history was walked. */
  #own = "";
  #isBusy = false;
  #isWaiting = false;
  #hasEntered = false;
  #started;
  /** The lines of the last statement or definition, which may not be finished. */
  #statement = "";

  /**
   * @param {import("./link.js").Link} link
   * @param {import("./keypad.js").Keypad} keypad
   * @param {import("./drafts.js").Drafts} drafts
   */
  constructor(link, keypad, drafts) {
    this.link = link;
    this.drafts = drafts;
    this.field = new Field("input", link, keypad);
    this.field.area.addEventListener("keydown", (event) => this.#key(event));
    this.field.area.addEventListener("input", () => this.#keep());
    byId("run").addEventListener("click", () => this.#submit());
    byId("stop").addEventListener("click", () => this.#stop());
    byId("cancel").addEventListener("click", () => this.#cancel());
    for (const command of byId("pause-bar").querySelectorAll("button")) {
      command.addEventListener("click", () => link.command(command.dataset.line ?? ""));
    }
    addEventListener("keydown", (event) => {
      const isTaken = event.defaultPrevented || document.querySelector("dialog[open]");
      if (event.key === "Escape" && this.#isBusy && !isTaken) this.#stop();
    });
    link.on("busy", () => this.#set(true, "", ""));
    link.on("ask", ({ prompt }) =>
      this.#set(true, prompt.trim() || "?", "Type your answer, and press Enter"),
    );
    link.on("state", (state) => this.#update(state));
    this.#started = new Promise((resolve) => link.on("state", resolve));
    link.on("echo", ({ words, goesOn, isAnswer }) => {
      this.#hasEntered = true;
      if (!isAnswer) this.#statement = `${goesOn ? this.#statement : ""}${textOf(words)}\n`;
    });
    link.on("ended", ({ reason }) => {
      warn("ended", reason);
      this.#set(false, "", "");
    });
  }

  /** @param {import("./link.js").State} state */
  #update({ prompt, isWaiting, pause, names, isDemoWaiting }) {
    const hasHands = ["HAND1", "SCORE", "DEAL"].every((name) =>
      names.some((it) => it.name === name),
    );
    if (!this.#hasEntered) {
      byId("welcome-p2").hidden = !hasHands;
      const lines = SUGGESTIONS.slice(hasHands ? 0 : 2);
      if (hasHands && names.some((it) => it.name === "DRAW")) lines.splice(2, 0, "DRAW HAND1");
      byId("suggestions").replaceChildren(
        ...lines.map((line) => button(".code", line, () => this.run(line))),
      );
    }
    this.#isWaiting = isWaiting;
    const first = hasHands && !this.#hasEntered ? FIRST_LINE : "";
    this.#set(false, prompt.trim(), isDemoWaiting ? "Enter goes on with the demo" : first);
    if (isWaiting || this.drafts.definition) {
      this.drafts.definition = isWaiting ? this.#statement : "";
      this.drafts.save();
    }
    if (!pause && byId("pause-bar").contains(document.activeElement)) this.field.area.focus();
    byId("pause-bar").hidden = !pause;
    byId("pause-place").textContent =
      `Paused at ${pause?.calls.find((call) => call.isInView)?.label}`;
  }

  /**
   * @param {boolean} isBusy
   * @param {string} label
   * @param {string} placeholder
   */
  #set(isBusy, label, placeholder) {
    this.#isBusy = isBusy;
    this.field.area.placeholder = placeholder;
    byId("prompt-label").textContent = label;
    byId("stop").toggleAttribute("disabled", !isBusy);
    byId("cancel").hidden = isBusy || !this.#isWaiting;
    document.body.dataset.state = isBusy ? "busy" : "ready";
  }

  /**
   * Puts text at the prompt, to be changed or run.
   * @param {string} text
   */
  offer(text) {
    if (this.field.text !== text) this.drafts.remember(this.field.text);
    this.field.text = text;
    this.field.area.focus();
    this.#keep();
  }

  /** @param {string} text */
  run(text) {
    this.drafts.remember(text);
    this.#back = 0;
    return this.link.enter(text);
  }

  #keep() {
    this.drafts.line = this.field.text;
    this.drafts.save();
  }

  async #submit() {
    await this.field.completed;
    // What Enter alone means depends on the workspace, which may still be on its way.
    if (!this.field.text) await this.#started;
    const { area, text } = this.field;
    this.run(text || (area.placeholder === FIRST_LINE ? FIRST_LINE : ""));
    this.field.text = "";
    this.#keep();
    area.focus();
  }

  #stop() {
    this.link.stop();
    this.field.area.focus();
  }

  #cancel() {
    this.link.ask("cancel");
    this.field.area.focus();
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const { value, selectionStart, selectionEnd } = this.field.area;
    const isCtrlC = event.ctrlKey && event.key === "c" && selectionStart === selectionEnd;
    if (event.isComposing) return;
    if (event.key === "Enter" && !event.shiftKey) this.#submit();
    else if ((event.key === "Escape" || isCtrlC) && this.#isBusy) this.#stop();
    else if ((event.key === "Escape" || isCtrlC) && this.#isWaiting) this.#cancel();
    else if (event.key === "Escape") this.offer("");
    else if (event.key === "ArrowUp" && !value.slice(0, selectionStart).includes("\n"))
      this.#walk(1);
    else if (event.key === "ArrowDown" && !value.slice(selectionEnd).includes("\n")) this.#walk(-1);
    else return;
    event.preventDefault();
  }

  /** @param {number} steps how far back to go */
  #walk(steps) {
    const { history } = this.drafts;
    if (this.#back + steps < 0 || this.#back + steps > history.length) return;
    if (this.#back === 0) this.#own = this.field.text;
    this.#back += steps;
    this.field.text = this.#back === 0 ? this.#own : history[history.length - this.#back];
  }
}
