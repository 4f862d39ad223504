// Small helpers for making and finding elements.

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * A new element, such as `p` or `p.faint`. A string among its children is only ever text.
 * @param {string} selector
 * @param {...(Node | string)} children
 */
export function make(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  element.append(...children);
  return element;
}

/**
 * @param {string} classes such as `.quiet`
 * @param {string | Node} content
 * @param {() => unknown} action
 * @param {string} [label] what a screen reader says, if not the content
 */
export function button(classes, content, action, label) {
  const element = make(`button${classes}`, content);
  element.setAttribute("type", "button");
  element.addEventListener("click", action);
  if (label) element.setAttribute("aria-label", label);
  return element;
}

/**
 * The element for a view. This is the only place where text becomes markup, and that text always
 * comes from the interpreter's renderer, which has escaped whatever a user wrote.
 * @param {string} html
 */
export function fromView(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  // The page fetches nothing, and has no other pages to link to.
  for (const image of template.content.querySelectorAll("img")) {
    image.replaceWith(`[picture: ${image.alt}]`);
  }
  for (const link of template.content.querySelectorAll("a")) {
    Object.assign(link, { target: "_blank", rel: "noreferrer" });
    if (!/^(https?|mailto):/i.test(link.getAttribute("href") ?? "")) {
      link.replaceWith(...link.childNodes);
    }
  }
  // Whatever can scroll must be within the keyboard's reach.
  for (const part of template.content.querySelectorAll("pre, .scrolls")) watchOverflow(part);
  return /** @type {HTMLElement} */ (template.content.firstElementChild);
}

const overflows = new ResizeObserver((entries) => {
  for (const { target } of entries) {
    if (!target.isConnected) overflows.unobserve(target);
    if (target.scrollWidth > target.clientWidth) target.setAttribute("tabindex", "0");
  }
});

/** @param {Element} element */
export function watchOverflow(element) {
  overflows.observe(element);
}

/** @param {import("./link.js").Word[]} words */
export function coloured(words) {
  const fragment = new DocumentFragment();
  for (const [text, kind] of words) fragment.append(kind ? make(`span.is-${kind}`, text) : text);
  return fragment;
}

/** @param {import("./link.js").Word[]} words */
export function textOf(words) {
  return words.map((word) => word[0]).join("");
}

/**
 * Makes a row of buttons one stop for Tab, with the arrow keys moving among them.
 * @param {HTMLElement} group
 */
export function useArrows(group) {
  group.addEventListener("keydown", (event) => {
    const all = [...group.querySelectorAll("button")];
    const at = all.findIndex((one) => one === event.target);
    /** @type {Record<string, number>} */
    const moves = {
      ArrowLeft: at - 1,
      ArrowUp: at - 1,
      ArrowRight: at + 1,
      ArrowDown: at + 1,
      Home: 0,
      End: -1,
    };
    if (!(event.key in moves)) return;
    event.preventDefault();
    all.at(moves[event.key] % all.length)?.focus();
  });
  group.addEventListener("focusin", (event) => {
    for (const one of group.querySelectorAll("button"))
      one.tabIndex = one === event.target ? 0 : -1;
  });
}

/**
 * Shows a warning at the top of the page, in place of any other on the same subject.
 * @param {string} subject
 * @param {string} [text] without this, the warning is just taken away
 */
export function warn(subject, text) {
  document.getElementById(`notice-${subject}`)?.remove();
  if (!text) return;
  const notice = make(
    "div",
    make("span.grow", text),
    button("", "Dismiss", () => notice.remove()),
  );
  notice.id = `notice-${subject}`;
  byId("notices").append(notice);
}

/**
 * @param {string} name
 * @param {BlobPart} contents
 */
export function offerDownload(name, contents) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([contents], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** @param {string} text */
export function fromBase64(text) {
  const characters = atob(text);
  const bytes = new Uint8Array(characters.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = characters.charCodeAt(i);
  return bytes;
}

/** @param {Uint8Array} bytes */
export function toBase64(bytes) {
  let characters = "";
  for (let i = 0; i < bytes.length; i += 8192) {
    characters += String.fromCharCode(...bytes.subarray(i, i + 8192));
  }
  return btoa(characters);
}
