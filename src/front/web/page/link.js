// The page's side of the protocol, which `engine/mod.rs` describes. A transport carries it.

import { warn } from "./dom.js";

/**
 * @typedef {[text: string, kind: string]} Word
 * @typedef {{name: string, kind: string, shape: string, summary: string}} Name
 * @typedef {{label: string, code: string, isInView: boolean}} Call
 * @typedef {{calls: Call[], locals: Name[], name: string | null, line: number}} Pause
 * @typedef {{
 *   workspace: string, prompt: string, isWaiting: boolean, keyboard: string, names: Name[],
 *   moreNames: number, files: string[], pause: Pause | null, hasFailedCall: boolean,
 *   isDemoWaiting: boolean,
 * }} State
 * @typedef {{
 *   kind: string, text?: string, html?: string, shape?: string, grid?: string,
 *   name?: string | null, frameTime?: number,
 * }} Shown
 * @typedef {{name: string, source: string, isSaved: boolean, file: string | null}} Workspace
 * @typedef {{
 *   echo: {prompt: string, words: Word[], goesOn: boolean, isAnswer: boolean, toExplain: string | null},
 *   show: Shown,
 *   ask: {prompt: string},
 *   edit: {name: string, text: string, line: number},
 *   busy: {},
 *   state: State,
 *   keep: {workspace: Workspace | null, trouble: string | null, isFirst: boolean},
 *   putBy: {},
 *   file: {path: string, data: string | null, added: string | null},
 *   answer: {id: string, value: unknown},
 *   ended: {reason: string},
 * }} Events
 * @typedef {{event: keyof Events, isOld?: boolean}} Message
 * @typedef {{send(request: object): void, stop(): void}} Transport
 */

/** The requests that a user makes, and would miss if they had to wait without a word. */
const NOTICED = ["enter", "fix", "source", "help", "explain", "open", "learn", "put", "get"];
const NOTICE_DELAY = 400;

export class Link {
  /** @type {Transport | undefined} */
  transport;
  /** @type {Map<string, (value: any) => void>} */
  #waiting = new Map();
  /** @type {{event: string, handle: (data: any) => void}[]} */
  #listeners = [];
  // Several tabs may share one interpreter, so each marks its own requests.
  #mark = Math.random().toString(36).slice(2);
  #count = 0;
  /** @type {object[]} What has been asked before there was an interpreter to ask. */
  #early = [];
  /** @type {"ready" | "open" | "busy" | "asking"} It is `open` in the middle of a definition. */
  #doing = "ready";
  /** @type {string[]} What has been entered while a line was running. */
  #held = [];
  #noticeTimer = 0;

  /**
   * The answer is `null` if the interpreter has had to be started again meanwhile.
   * @param {string} action
   * @param {object} [details]
   * @returns {Promise<any>}
   */
  ask(action, details = {}) {
    if (NOTICED.includes(action)) this.#noticeWait();
    const id = `${this.#mark}-${++this.#count}`;
    return new Promise((resolve) => {
      this.#waiting.set(id, resolve);
      const request = { id, do: action, ...details };
      if (this.transport) this.transport.send(request);
      else this.#early.push(request);
    });
  }

  /**
   * @param {Transport} transport
   * @param {object} details those of the request that starts the session
   */
  connect(transport, details) {
    this.transport = transport;
    this.ask("start", details);
    for (const request of this.#early.splice(0)) transport.send(request);
  }

  /**
   * Runs lines as if they had been typed.
   * @param {string} text
   */
  enter(text) {
    if (this.#doing === "busy") {
      this.#held.push(text);
      return this.#noticeWait();
    }
    if (this.#doing === "asking") this.#doing = "open";
    this.ask("enter", { text });
  }

  /**
   * Runs a line that a button stands for, but not as an answer, or as a line of a definition.
   * @param {string} line
   */
  command(line) {
    if (this.#doing === "asking") this.say("Answer the question first, or press Stop.");
    else if (this.#doing === "open") this.say("Finish the definition first, or press Cancel.");
    else this.enter(line);
  }

  /**
   * Waits for the line that is running, and tells whether it has ended in time.
   * @param {number} time as `performance.now` gives it
   */
  async isFreeBy(time) {
    while (this.#doing === "busy" && performance.now() < time) {
      await new Promise((resolve) => setTimeout(resolve, 10));
    }
    return this.#doing !== "busy";
  }

  /**
   * Enters the line of a shape that has been clicked. It may well be the answer to a question.
   * @param {string} line
   */
  click(line) {
    if (this.#doing === "asking") this.enter(line);
    else this.command(line);
    // The next click may come before the interpreter has said so.
    if (this.#doing === "ready") this.#doing = "busy";
  }

  /** Stops the line that is running, and gives up those that were waiting for it. */
  stop() {
    this.#held = [];
    this.transport?.stop();
  }

  #noticeWait() {
    if (this.#doing !== "busy" && this.#doing !== "asking") return;
    const text = "That is waiting for the line that is running. Stop ends the line.";
    this.#noticeTimer ||= setTimeout(() => warn("waiting", text), NOTICE_DELAY);
  }

  /** @param {Message & Record<string, any>} message */
  #follow({ event, isWaiting }) {
    if (event === "busy") this.#doing = "busy";
    if (event !== "state" && event !== "ask") return;
    this.#doing = event === "ask" ? "asking" : isWaiting ? "open" : "ready";
    clearTimeout(this.#noticeTimer);
    this.#noticeTimer = 0;
    warn("waiting");
    const next = this.#held.shift();
    if (next !== undefined) this.enter(next);
  }

  /**
   * An event `isOld` if it happened before this page was opened.
   * @template {keyof Events} E
   * @param {E} event
   * @param {(data: Events[E] & {isOld?: boolean}) => void} handle
   */
  on(event, handle) {
    this.#listeners.push({ event, handle });
  }

  /** @param {Message & Record<string, any>} message */
  receive(message) {
    if (message.event === "answer") {
      this.#waiting.get(message.id)?.(message.value);
      this.#waiting.delete(message.id);
    }
    for (const { event, handle } of this.#listeners) {
      if (event === message.event) handle(message);
    }
    this.#follow(message);
  }

  /**
   * Adds a remark of the page's own to the transcript.
   * @param {string} text
   */
  say(text) {
    this.receive({ event: "show", kind: "message", text });
  }

  abandonRequests() {
    for (const resolve of this.#waiting.values()) resolve(null);
    this.#waiting.clear();
  }
}

/**
 * Makes a job that never overlaps itself. If it is asked for while it runs, it runs once more.
 * @param {() => Promise<void>} job
 */
export function oneAtATime(job) {
  let [isRunning, isWanted] = [false, false];
  return async () => {
    isWanted = true;
    if (isRunning) return;
    isRunning = true;
    try {
      while (isWanted) {
        isWanted = false;
        await job();
      }
    } finally {
      isRunning = false;
    }
  };
}
