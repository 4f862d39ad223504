// The lines that have been entered, and what each has shown.

import { button, byId, fromView, make, textOf, watchOverflow } from "./dom.js";
import { makeRunnable } from "./examples.js";
import { Figures, focusNear } from "./figures.js";

/** Older parts than this many are taken off the page. `]log` still has them. */
const MOST_PARTS = 2500;
const MOST_CHARACTERS = 1_500_000;

export class Transcript {
  #list = byId("transcript");
  #scroller = byId("scroller");
  #isScrollDue = false;
  #isFollowing = true;
  #characters = 0;
  /** @type {HTMLElement | undefined} The buttons after the last error. */
  #offer;
  #hasFailed = false;
  /** @type {string[]} The lines of the last statement or definition, which come back as one. */
  #together = [];

  /**
   * @param {import("./link.js").Link} link
   * @param {import("./prompt.js").Prompt} prompt
   * @param {import("./keypad.js").Keypad} keypad
   * @param {(line: string) => void} explain
   */
  constructor(link, prompt, keypad, explain) {
    this.prompt = prompt;
    this.keypad = keypad;
    this.explain = explain;
    this.figures = new Figures(link, prompt.drafts);
    link.on("echo", (line) => this.#echo(line));
    link.on("show", (shown) => this.#show(shown));
    link.on("state", (state) => this.#offerDebugger(state));
    // Someone who has scrolled back to read is left there, until they enter a line.
    for (const gesture of ["wheel", "touchmove"]) {
      this.#scroller.addEventListener(gesture, () => (this.#isFollowing = false), {
        passive: true,
      });
    }
    new ResizeObserver(() => this.#follow()).observe(this.#scroller);
  }

  /** How many characters fit across. A narrow screen scrolls sideways, rather than fold a table. */
  columns() {
    const character = 0.602 * parseFloat(getComputedStyle(this.#list).fontSize);
    return Math.max(80, Math.floor(this.#list.clientWidth / character) - 16);
  }

  /** @param {HTMLElement} part */
  add(part) {
    // What a click enters goes above the drawing, which so stays under the finger.
    const { clicked } = this.figures;
    this.#list.insertBefore(part, clicked === this.#list.lastChild ? clicked : null);
    this.#characters += part.textContent?.length ?? 0;
    for (let count = this.#list.childElementCount; count > 1; count--) {
      if (count <= MOST_PARTS && this.#characters <= MOST_CHARACTERS) break;
      this.#remove(this.#list.firstElementChild);
    }
    this.#follow();
  }

  /** @param {Element | null} part */
  #remove(part) {
    if (part?.isConnected) this.#characters -= part.textContent?.length ?? 0;
    part?.remove();
  }

  #follow() {
    if (this.#isScrollDue || !this.#isFollowing || !this.#list.firstChild) return;
    this.#isScrollDue = true;
    requestAnimationFrame(() => {
      this.#isScrollDue = false;
      this.#scroller.scrollTop = this.#scroller.scrollHeight;
    });
  }

  /** @param {import("./link.js").Events["echo"]} echo */
  #echo({ prompt, words, goesOn, isAnswer, toExplain }) {
    const text = textOf(words);
    const together = goesOn ? this.#together : (this.#together = []);
    together.push(text);
    const bringBack = () => getSelection()?.toString() || this.prompt.offer(together.join("\n"));
    const label = text.trim() ? undefined : "empty line";
    const code = button(".plain.code", this.keypad.spoken(words), bringBack, label);
    code.title = "Bring this line back";
    const line = make(
      "div.line",
      make(prompt.trim() ? "span.code" : "span.code.is-blank", prompt),
      code,
    );
    line.classList.toggle("goes-on", Boolean(goesOn || isAnswer));
    if (toExplain) line.append(button(".quiet", "Explain", () => this.explain(toExplain)));
    [this.#isFollowing, this.#hasFailed] = [true, false];
    this.add(line);
  }

  /** @param {import("./link.js").Shown} shown */
  #show(shown) {
    const { kind, text = "", html, shape, grid } = shown;
    const last = this.#list.lastElementChild;
    this.#hasFailed ||= kind === "report";
    if (kind === "course") return;
    if (kind === "figure") return this.#showFigure(shown);
    if (html) return this.add(makeRunnable(fromView(html), this.prompt));
    if (kind === "message") return this.add(make("p.message", text));
    // What ⍞← writes may go on from where the last of it stopped.
    if (kind === "output" && last?.matches("pre.output") && last.childNodes.length < 100) {
      this.#characters += text.length;
      last.append(text);
      return this.#follow();
    }
    const plain = make(kind === "array" ? "pre.array" : "pre.output", text);
    watchOverflow(plain);
    this.add(kind === "array" ? withGrid(plain, shape ?? "", grid) : plain);
  }

  /** @param {import("./link.js").Shown} shown */
  #showFigure(shown) {
    const [figure, old] = this.figures.make(shown);
    const wasClicked = old === this.figures.clicked;
    const focused = old?.contains(document.activeElement) ? document.activeElement : null;
    const place = focused?.getBoundingClientRect();
    this.#remove(old);
    this.figures.clicked = null;
    this.add(figure);
    if (wasClicked && old) this.figures.clicked = figure;
    // The scroll cannot wait for the next frame, since a click may be waiting for this drawing.
    if (old && this.#isFollowing) this.#scroller.scrollTop = this.#scroller.scrollHeight;
    if (place) focusNear(figure, place);
  }

  /** @param {import("./link.js").State} state */
  #offerDebugger({ hasFailedCall }) {
    if (this.#hasFailed || !hasFailedCall) this.#offer?.remove();
    if (!this.#hasFailed || !hasFailedCall) return;
    this.#hasFailed = false;
    this.#offer = make(
      "p.offer.row",
      button("", "See its steps", () => this.explain("")),
      button("", "Debug", () => this.prompt.run("]debug")),
    );
    this.add(this.#offer);
  }
}

/**
 * A result, with its shape and a switch between its text and its grid.
 * @param {HTMLElement} plain
 * @param {string} shape
 * @param {string} [html]
 */
function withGrid(plain, shape, html) {
  const about = make("span.about", make("span.shape", shape));
  const result = make("div.result", plain, about);
  if (!html) return result;
  const toggle = button(".quiet", "Grid", () => {
    const showsGrid = plain.isConnected;
    result.firstElementChild?.replaceWith(showsGrid ? fromView(html) : plain);
    toggle.setAttribute("aria-pressed", String(showsGrid));
  });
  toggle.setAttribute("aria-pressed", "false");
  about.append(" ", toggle);
  return result;
}
