// The editor: one function or variable at a time, with breakpoints in its gutter.

import { button, byId, make, useArrows } from "./dom.js";
import { Field } from "./field.js";
import { replaceInField } from "./keypad.js";
import { oneAtATime } from "./link.js";
import { isNarrow, showPanel } from "./panels.js";

/** The height of a line in pixels, as `style/editor.css` has it. */
const LINE_HEIGHT = 24;
const MOST_NUMBERED = 2000;

export class Editor {
  /** The text that the name stands for now. */
  #fixed = "";
  /** @type {number[]} */
  #stops = [];
  /** @type {import("./link.js").Pause | null} */
  #pause = null;
  /** @type {number | null} The line that was refused. */
  #faulty = null;

  /**
   * @param {import("./link.js").Link} link
   * @param {import("./keypad.js").Keypad} keypad
   * @param {import("./drafts.js").Drafts} drafts
   */
  constructor(link, keypad, drafts) {
    this.link = link;
    this.drafts = drafts;
    this.field = new Field("editor-text", link, keypad);
    this.field.area.addEventListener("input", () => this.#changed());
    this.field.area.addEventListener("keydown", (event) => {
      const isSave = event.key === "s" && (event.ctrlKey || event.metaKey);
      if (event.key !== "Escape" && !isSave) return;
      event.preventDefault();
      this.#fix().then((isFixed) => isFixed && !isSave && this.#close());
    });
    byId("editor-fix").addEventListener("click", () => this.#fix());
    byId("editor-close").addEventListener("click", () => this.#close());
    byId("editor-discard").addEventListener("click", () => {
      // Ctrl-Z undoes this.
      replaceInField(this.field.area, 0, this.field.text.length, this.#fixed);
    });
    useArrows(byId("gutter"));
    link.on("edit", ({ name, text, line, isOld }) => {
      if (isOld) return;
      // The session may have kept a definition that it could not make.
      if (!drafts.texts.has(name)) drafts.texts.set(name, text);
      this.open(name, line);
    });
    link.on("state", ({ pause, isOld }) => isOld || this.#follow(pause));
  }

  /**
   * @param {string} name
   * @param {number} [line] where to put the cursor. Without it, the focus stays where it is.
   */
  async open(name, line) {
    const answer = await this.link.ask("open", { name });
    if (!answer) return;
    if (answer.reason) return this.link.say(answer.reason);
    [this.drafts.open, this.#fixed, this.#stops] = [name, answer.text, answer.stops];
    this.field.text = this.drafts.texts.get(name) ?? answer.text;
    byId("editor").hidden = false;
    byId("editor-fault").textContent = "";
    showPanel("workspace");
    this.#changed();
    if (line !== undefined) this.#moveTo(line);
  }

  /** @param {number} line */
  #moveTo(line) {
    const end = this.field.text.split("\n", line + 1).join("\n").length;
    this.field.area.setSelectionRange(end, end);
    this.field.area.focus({ preventScroll: true });
    this.#scrollTo(line);
  }

  /** @param {number} line */
  #scrollTo(line) {
    const scroller = byId("editor-scroller");
    scroller.scrollTo(0, line * LINE_HEIGHT - scroller.clientHeight / 2);
  }

  #close() {
    this.drafts.open = "";
    this.drafts.save();
    byId("editor").hidden = true;
    this.#listDrafts();
    if (isNarrow()) showPanel(undefined);
    byId("input").focus();
  }

  /**
   * Shows the paused line, when that has moved. Else it only takes in what may have changed.
   * @param {import("./link.js").Pause | null} pause
   */
  async #follow(pause) {
    const hasMoved = pause?.name !== this.#pause?.name || pause?.line !== this.#pause?.line;
    this.#pause = pause;
    // A lesson that is being read, or a phone's small screen, is not taken over.
    const isWanted =
      !byId("workspace").hidden || (!isNarrow() && byId("lesson").offsetParent === null);
    if (pause?.name && hasMoved && isWanted) {
      await this.open(pause.name);
      this.#scrollTo(pause.line);
    } else {
      this.#refresh();
    }
  }

  #refresh = oneAtATime(async () => {
    this.#listDrafts();
    const name = this.drafts.open;
    const answer = name && !byId("editor").hidden && (await this.link.ask("open", { name }));
    if (!answer || answer.reason || name !== this.drafts.open) return;
    if (this.field.text === this.#fixed && answer.text !== this.#fixed)
      this.field.text = answer.text;
    [this.#fixed, this.#stops] = [answer.text, answer.stops];
    this.#changed(this.#faulty);
  });

  /** @param {number | null} faulty */
  #changed(faulty = null) {
    const { open: name, texts } = this.drafts;
    const isChanged = this.field.text.trimEnd() !== this.#fixed;
    if (isChanged) texts.set(name, this.field.text);
    else texts.delete(name);
    this.drafts.save();
    this.#faulty = faulty;
    byId("editor-name").textContent = isChanged ? `${name} (not fixed yet)` : name;
    byId("editor-discard").hidden = !isChanged;
    this.#listDrafts();
    this.#number();
  }

  #number() {
    const gutter = byId("gutter");
    const count = Math.min(this.field.text.split("\n").length, MOST_NUMBERED);
    while (gutter.childElementCount > count) gutter.lastElementChild?.remove();
    for (let line = gutter.childElementCount; line < count; line++) {
      const number = button(
        "",
        String(line),
        () => this.#toggle(line),
        `Breakpoint at line ${line}`,
      );
      gutter.append(Object.assign(number, { tabIndex: line === 0 ? 0 : -1 }));
    }
    const paused = this.#pause?.name === this.drafts.open ? this.#pause.line : null;
    [...gutter.children].forEach((number, line) => {
      number.setAttribute("aria-pressed", String(this.#stops.includes(line)));
      number.setAttribute("aria-current", line === paused ? "step" : "false");
    });
    const [field, lit] = [
      /** @type {HTMLElement} */ (this.field.area.parentElement),
      this.#faulty ?? paused,
    ];
    field.classList.toggle("has-line", lit !== null);
    field.style.setProperty("--at", String(lit));
  }

  /** @param {number} line */
  async #toggle(line) {
    // A breakpoint belongs to the function as it is fixed.
    if (await this.#fix()) this.link.command(`]break ${this.drafts.open} ${line}`);
  }

  /** Tells whether the text is now what the name stands for. */
  async #fix() {
    const [name, text] = [this.drafts.open, this.field.text];
    if (text.trimEnd() === this.#fixed) return true;
    const answer = await this.link.ask("fix", { name, text });
    if (!answer || name !== this.drafts.open) return false;
    byId("editor-fault").textContent = answer.reason ?? "";
    if (answer.reason) {
      this.#changed(answer.line);
      this.#moveTo(answer.line);
      return false;
    }
    // The header may have given it another name.
    this.drafts.texts.delete(name);
    [this.drafts.open, this.#fixed] = [answer.name, text.trimEnd()];
    if (this.field.text === text && answer.text !== this.#fixed) this.field.text = answer.text;
    this.#fixed = answer.text;
    this.#changed();
    return true;
  }

  #listDrafts() {
    const names = [...this.drafts.texts.keys()].filter((name) => name !== this.drafts.open);
    const buttons = names.map((name) => button(".code", name, () => this.open(name, 0)));
    byId("drafts").replaceChildren(
      names.length > 0 ? make("p.offer.row", "Not fixed yet:", ...buttons) : "",
    );
  }
}
