// The bar of glyphs, with their tips, and the prefix key.

import { button, byId, coloured, make, useArrows } from "./dom.js";
import { isNarrow } from "./panels.js";

/** @typedef {{glyph: string, name: string, key: string | null, meanings: string[], example: string}} Glyph */

/** A phone's keypad starts with these, and has the brackets, which its own keyboard hides away. */
const COMMONEST = "←/⍳⍴⍵⍺(){}[]+-×÷¯,";

/** No one listens to more words than this, and naming them all would slow a huge line. */
const MOST_SPOKEN = 300;

/** @type {Glyph[]} */
const BRACKETS = Object.entries({ parenthesis: "()", brace: "{}", bracket: "[]" }).flatMap(
  ([name, pair]) =>
    ["left", "right"].map((side, i) => ({
      glyph: pair[i],
      name: `${side} ${name}`,
      key: null,
      meanings: [],
      example: "",
    })),
);

export class Keypad {
  /** @type {Glyph[]} */
  #glyphs = [];
  /** @type {Map<string, string>} */
  #keys = new Map();
  #prefix = "`";
  #layout = "";
  /** @type {HTMLInputElement | HTMLTextAreaElement} The field that a glyph goes into. */
  #target = /** @type {HTMLTextAreaElement} */ (byId("input"));

  /** @param {import("./link.js").Link} link */
  constructor(link) {
    link.on("state", async ({ keyboard }) => {
      if (keyboard === this.#layout) return;
      this.#layout = keyboard;
      const answer = await link.ask("keyboard");
      if (answer) this.#fill(answer);
      else this.#layout = "";
    });
    useArrows(byId("glyphs"));
    // A press must not take the focus, or a phone would put its keyboard away.
    byId("glyphs").addEventListener("mousedown", (event) => event.preventDefault());
    addEventListener("keydown", () => (byId("tip").hidden = true), { capture: true });
  }

  /** @param {{prefix: string, keys: [string, string][], glyphs: Glyph[]}} keyboard */
  #fill({ prefix, keys, glyphs }) {
    [this.#prefix, this.#keys, this.#glyphs] = [prefix, new Map(keys), glyphs];
    const place = (/** @type {Glyph} */ { glyph }) => (COMMONEST + glyph).indexOf(glyph);
    const shown = isNarrow()
      ? [...BRACKETS, ...glyphs].sort((a, b) => place(a) - place(b))
      : glyphs;
    const buttons = shown.map((glyph, i) => {
      const key = button(
        "",
        glyph.glyph,
        () => this.#press(glyph.glyph),
        `${glyph.name} ${glyph.glyph}`,
      );
      key.tabIndex = i === 0 ? 0 : -1;
      key.setAttribute("aria-describedby", "tip");
      for (const event of ["pointerenter", "focus"])
        key.addEventListener(event, () => this.#tip(key, glyph));
      for (const event of ["pointerleave", "blur"])
        key.addEventListener(event, () => (byId("tip").hidden = true));
      return key;
    });
    byId("glyphs").replaceChildren(...buttons);
  }

  /**
   * @param {HTMLElement} key
   * @param {Glyph} glyph
   */
  #tip(key, { glyph, name, key: typed, meanings, example }) {
    const tip = byId("tip");
    const keys = typed ? [make("kbd", this.#prefix), make("kbd", typed)] : [];
    tip.replaceChildren(
      make("p", make("span.code", glyph), " ", make("strong", name), " ", ...keys),
      ...meanings.map((meaning) => make("p.faint", meaning)),
      make("pre", example),
    );
    tip.hidden = false;
    const middle = key.getBoundingClientRect().left + key.offsetWidth / 2;
    tip.style.left = `${Math.max(8, Math.min(middle - tip.offsetWidth / 2, innerWidth - tip.offsetWidth - 8))}px`;
    tip.style.bottom = `${innerHeight - byId("glyphs").getBoundingClientRect().top + 6}px`;
  }

  /** @param {string} glyph */
  #press(glyph) {
    const isShown = this.#target.offsetParent !== null;
    const field = isShown ? this.#target : /** @type {HTMLTextAreaElement} */ (byId("input"));
    replaceInField(field, field.selectionStart ?? 0, field.selectionEnd ?? 0, glyph);
  }

  /**
   * Lets glyphs be typed in a field. The prefix stays in the text until the next key has come, which
   * works with dead keys and with a phone's keyboard, where single keys are not reported.
   * @param {HTMLInputElement | HTMLTextAreaElement} field
   */
  serve(field) {
    field.spellcheck = false;
    for (const habit of ["autocapitalize", "autocomplete", "autocorrect"])
      field.setAttribute(habit, "off");
    field.addEventListener("focus", () => (this.#target = field));
    let literal = -1;
    const join = () => {
      const end = field.selectionStart ?? 0;
      const [prefix, key] = field.value.slice(Math.max(0, end - 2), end);
      const glyph = this.#keys.get(key);
      if (prefix !== this.#prefix || !glyph || literal === end - 2) return;
      // The prefix and a blank give the prefix itself, which then starts nothing.
      literal = glyph === prefix ? end - 2 : -1;
      replaceInField(field, end - 2, end, glyph);
    };
    field.addEventListener("compositionend", () => setTimeout(join));
    field.addEventListener("input", (event) => {
      if (event instanceof InputEvent && event.inputType === "insertText" && !isReplacing) join();
      if (!field.value) literal = -1;
    });
  }

  /**
   * Coloured code, whose glyphs a screen reader says by their names.
   * @param {import("./link.js").Word[]} words
   */
  spoken(words) {
    const names = new Map(this.#glyphs.map(({ glyph, name }) => [glyph, name]));
    // Arrows and diamonds have no colour, so they come in one piece with the names around them.
    const apart = words.flatMap(([text, kind]) =>
      (kind ? [text] : text.split(/([←→⋄])/)).map(
        (part) => /** @type {import("./link.js").Word} */ ([part, kind]),
      ),
    );
    const code = coloured(apart);
    for (const word of [...code.childNodes].slice(0, MOST_SPOKEN)) {
      const name = names.get(word.textContent?.trim() ?? "");
      if (!name) continue;
      const named = Object.assign(make("span"), { role: "img", ariaLabel: name });
      word.replaceWith(named);
      named.append(word);
    }
    return code;
  }
}

let isReplacing = false;

/**
 * @param {HTMLInputElement | HTMLTextAreaElement} field
 * @param {number} start
 * @param {number} end
 * @param {string} text
 */
export function replaceInField(field, start, end, text) {
  field.focus();
  field.setSelectionRange(start, end);
  isReplacing = true;
  // Only this old way of editing can be undone. A browser may refuse it in the middle of an edit.
  if (!document.execCommand("insertText", false, text)) {
    field.setRangeText(text, start, end, "end");
    field.dispatchEvent(new Event("input"));
  }
  isReplacing = false;
}
