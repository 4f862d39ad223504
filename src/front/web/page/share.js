// Links that hold some APL. The code is in the fragment, which a browser never sends anywhere.

import { button, byId, fromBase64, make, textOf, toBase64 } from "./dom.js";

/** The version of the link form, which `docs/browser.md` describes. */
const LINK_FORM = 1;

/** @param {string} code */
function fragmentFor(code) {
  const bytes = new TextEncoder().encode(code);
  const digits = toBase64(bytes).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return `#apl${LINK_FORM}=${bytes.length}.${digits}`;
}

/** @param {string} fragment what follows its = */
function codeIn(fragment) {
  const [length, digits] = fragment.split(".");
  const bytes = fromBase64(digits.replaceAll("-", "+").replaceAll("_", "/"));
  // What is left of some code may well run, and do something else.
  if (bytes.length !== Number(length)) throw new RangeError("the link has been cut");
  return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
}

/**
 * @param {import("./link.js").Link} link
 * @param {import("./prompt.js").Prompt} prompt
 * @param {import("./keypad.js").Keypad} keypad
 * @param {boolean} isServed
 */
export function setUpSharing(link, prompt, keypad, isServed) {
  const code = /** @type {HTMLTextAreaElement} */ (byId("share-code"));
  const address = /** @type {HTMLInputElement} */ (byId("share-link"));
  /** @type {string[]} */
  const lines = [];
  link.on("echo", ({ words, isAnswer }) => isAnswer || lines.push(textOf(words)));

  function update() {
    // The token of `aplomb --web` is in the query, and is nobody else's business.
    address.value = location.href.split(/[?#]/)[0] + fragmentFor(code.value);
    const isLocal = isServed || location.protocol === "file:";
    byId("share-note").textContent = isLocal
      ? "This page is on your own computer. To share the link, put its part from # on after the address of your class's page."
      : "Whoever opens it sees the code, and chooses whether to run it.";
  }

  keypad.serve(code);
  code.addEventListener("input", update);
  byId("share").addEventListener("click", () => {
    code.value = prompt.field.text || lines.join("\n");
    update();
    /** @type {HTMLDialogElement} */ (byId("share-dialog")).showModal();
  });
  byId("share-copy").addEventListener("click", async () => {
    address.select();
    try {
      await navigator.clipboard.writeText(address.value);
      byId("share-note").textContent = "Copied.";
    } catch {
      byId("share-note").textContent = "The link is selected: press Ctrl-C to copy it.";
    }
  });
}

/**
 * Shows the code that the page's address holds. It runs only if the visitor says so.
 * @param {import("./transcript.js").Transcript} transcript
 * @param {import("./keeper.js").Keeper} [keeper]
 */
export function openLink(transcript, keeper) {
  const [, version, digits] = /^#apl(\d+)=(.*)$/.exec(location.hash) ?? [];
  if (!version) return;
  const say = (/** @type {string} */ text) => transcript.add(make("p.card", text));
  if (Number(version) !== LINK_FORM) return say("This link is from a later release of aplomb.");
  let code = "";
  try {
    code = codeIn(digits);
  } catch {
    return say("This link is damaged. Part of it may have been left behind when it was copied.");
  }
  const run = async () => {
    // The code may give new meanings to the visitor's names, so their workspace is kept as it is.
    await keeper?.putBy();
    card.lastElementChild?.remove();
    transcript.prompt.run(code);
  };
  const note = keeper
    ? "If you run it, your workspace as it is now stays under Workspace."
    : "It can change your workspace and your files, so read it first.";
  const card = make(
    "div.card",
    make("p", make("strong", "This link has some APL. "), note),
    Object.assign(make("pre", code), { tabIndex: 0 }),
    make(
      "p.row",
      button(".primary", "Run the shared code", run),
      button("", "Put it at the prompt", () => transcript.prompt.offer(code)),
    ),
  );
  transcript.add(card);
}
