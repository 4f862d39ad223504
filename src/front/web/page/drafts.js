// Text that has been typed but not yet run or fixed, and the history of lines.
//
// These are small, and change at every key, so they go in local storage, which is written at once.

import { STORED_FORM, warnOfStorage } from "./storage.js";

const HISTORY_LINES = 1000;
const LONGEST_REMEMBERED = 5000;

/**
 * @param {string} key
 * @returns {any}
 */
function readLocal(key) {
  try {
    const stored = JSON.parse(localStorage.getItem(`aplomb ${key}`) ?? "{}");
    return stored.version === STORED_FORM ? stored : {};
  } catch {
    return {};
  }
}

/**
 * @param {string} key
 * @param {object | null} value
 */
function writeLocal(key, value) {
  try {
    if (value)
      localStorage.setItem(`aplomb ${key}`, JSON.stringify({ version: STORED_FORM, ...value }));
    else localStorage.removeItem(`aplomb ${key}`);
  } catch (error) {
    warnOfStorage(error);
  }
}

export class Drafts {
  #id = "";
  /** @type {Map<string, string>} Each edited text, by its name. */
  texts = new Map();
  /** The name that is open in the editor. */
  open = "";
  /** What is at the prompt. */
  line = "";
  /** The lines of a definition that has been begun at the prompt. */
  definition = "";
  /** @type {string[]} What follows ]learn to come back to the open exercise: any folder, and its number. */
  exercise = [];
  /** @type {Map<string, string>} The texts, as they were last read or written. */
  #stored = new Map();
  /** @type {string[]} */
  history = readLocal("history").lines ?? [];
  /** @type {() => unknown} */
  onChange = () => {};

  tabId() {
    try {
      return sessionStorage.getItem("aplomb tab");
    } catch {
      return null;
    }
  }

  /** @param {string} id */
  setTabId(id) {
    try {
      sessionStorage.setItem("aplomb tab", id);
    } catch (error) {
      warnOfStorage(error);
    }
  }

  /** @param {string} id that of the workspace's record */
  load(id) {
    const {
      texts = [],
      open = "",
      line = "",
      definition = "",
      exercise = [],
    } = readLocal(`drafts ${id}`);
    Object.assign(this, { texts: new Map(texts), open, line, definition, exercise });
    this.#stored = new Map(texts);
    this.#id = id;
    this.setTabId(id);
  }

  /** @param {string} id */
  moveTo(id) {
    this.#id = id;
    this.setTabId(id);
    this.#stored.clear();
    this.#write();
  }

  /** @param {string} id */
  remove(id) {
    writeLocal(`drafts ${id}`, null);
  }

  save() {
    this.#write();
    if (this.texts.size > 0 || this.definition || this.exercise.length > 0) this.onChange();
  }

  #write() {
    const { open, line, definition, exercise } = this;
    // The tabs of aplomb --web share their drafts, so each writes only the texts that it has changed.
    const texts = new Map(readLocal(`drafts ${this.#id}`).texts);
    for (const name of this.#stored.keys()) if (!this.texts.has(name)) texts.delete(name);
    for (const [name, text] of this.texts)
      if (text !== this.#stored.get(name)) texts.set(name, text);
    this.#stored = new Map(this.texts);
    const hasAny = texts.size > 0 || open || line || definition || exercise.length > 0;
    const all = { texts: [...texts], open, line, definition, exercise };
    writeLocal(`drafts ${this.#id}`, hasAny ? all : null);
  }

  /** @param {string} line */
  remember(line) {
    if (!line.trim() || line === this.history.at(-1)) return;
    this.history.push(line);
    if (line.length > LONGEST_REMEMBERED) return;
    // Another tab may have added to it.
    writeLocal("history", {
      lines: [...(readLocal("history").lines ?? []), line].slice(-HISTORY_LINES),
    });
  }
}
