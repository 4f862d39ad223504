// Pictures in the transcript: the clicks on a drawing, and the controls of an animation.

import { button, fromView, make, warn } from "./dom.js";

/** A click that has to wait for more milliseconds than this was not meant for what is there then. */
const CLICK_DELAY = 1000;

export class Figures {
  /** @type {Element | null} The drawing whose line is running. */
  clicked = null;
  /** @type {Map<string, Element>} The latest drawing of each name. */
  #named = new Map();
  /** Clicks are taken in turn, each on the drawing that the one before has left. */
  #clicks = Promise.resolve();
  /** Pauses the latest animation. */
  #pause = () => {};

  /**
   * @param {import("./link.js").Link} link
   * @param {import("./drafts.js").Drafts} drafts
   */
  constructor(link, drafts) {
    this.link = link;
    this.drafts = drafts;
    link.on("echo", () => this.#pause());
    link.on("ask", () => (this.clicked = null));
    // The transcript may have buttons to add first.
    link.on("state", () => queueMicrotask(() => (this.clicked = null)));
  }

  /**
   * The element for a figure, and the one that it replaces.
   * @param {import("./link.js").Shown} shown
   * @returns {[HTMLElement, Element | null]}
   */
  make({ html = "", name, frameTime = 0 }) {
    const figure = fromView(html);
    const svg = /** @type {SVGSVGElement} */ (figure.querySelector("svg"));
    if (svg.querySelector(".frame")) {
      this.#pause();
      this.#pause = addControls(figure, svg, frameTime);
    }
    for (const shape of svg.querySelectorAll("[data-line]")) {
      const texts = [...shape.querySelectorAll("text")];
      // Without blanks between them, a screen reader runs the texts together.
      for (const text of texts) text.after(" ");
      const words = texts.map((text) => text.textContent).join(" ");
      shape.setAttribute(
        "aria-label",
        `${words}: ${shape.getAttribute("data-line")}`.replace(/^: /, ""),
      );
      shape.setAttribute("role", "button");
      shape.setAttribute("tabindex", "0");
    }
    if (svg.querySelector("[data-line]")) this.#listen(figure, svg, name);
    if (typeof name !== "string") return [figure, null];
    const old = this.#named.get(name) ?? null;
    this.#named.set(name, figure);
    return [figure, old];
  }

  /**
   * @param {Element} figure
   * @param {SVGSVGElement} svg
   * @param {string | null} [name]
   */
  #listen(figure, svg, name) {
    figure.classList.add("is-clickable");
    /** @param {Event} event @param {() => Element | null} findAgain */
    const take = ({ target }, findAgain) => {
      const latest = performance.now() + CLICK_DELAY;
      this.#clicks = this.#clicks.then(async () => {
        if (!(await this.link.isFreeBy(latest))) {
          return warn(
            "waiting",
            "A line is running, so that click does nothing. Stop ends the line.",
          );
        }
        const now = typeof name === "string" ? (this.#named.get(name) ?? figure) : figure;
        const hit = now === figure ? /** @type {Element} */ (target) : findAgain();
        const line = now.contains(hit) && hit?.closest("[data-line]")?.getAttribute("data-line");
        if (!line) return;
        this.clicked = now;
        this.drafts.remember(line);
        this.link.click(line);
      });
    };
    svg.addEventListener("click", (event) =>
      take(event, () => document.elementFromPoint(event.clientX, event.clientY)),
    );
    svg.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      take(event, () => document.activeElement);
    });
  }
}

/**
 * Gives the focus to the shape that is nearest to where it was in the drawing before.
 * @param {Element} figure
 * @param {DOMRect} place
 */
export function focusNear(figure, place) {
  /** @param {Element} shape */
  const distance = (shape) => {
    const { x, y } = shape.getBoundingClientRect();
    return Math.hypot(3 * (x - place.x), y - place.y);
  };
  const shapes = /** @type {SVGElement[]} */ ([...figure.querySelectorAll("[data-line]")]);
  const measured = shapes.map((shape) => ({ shape, far: distance(shape) }));
  measured.sort((a, b) => a.far - b.far)[0]?.shape.focus({ preventScroll: true });
}

/**
 * Takes an animation over from its own timing, and gives a function that pauses it.
 * @param {HTMLElement} figure
 * @param {SVGSVGElement} svg
 * @param {number} frameTime in milliseconds
 */
function addControls(figure, svg, frameTime) {
  for (const timing of svg.querySelectorAll("animate")) timing.remove();
  const frames = [...svg.querySelectorAll(".frame")];
  const slider = /** @type {HTMLInputElement} */ (make("input"));
  Object.assign(slider, { type: "range", max: frames.length - 1, value: 0, ariaLabel: "Frame" });
  let [current, timer] = [0, 0];
  /** @param {number} frame */
  const show = (frame) => {
    frames[current].setAttribute("display", "none");
    current = (frame + frames.length) % frames.length;
    frames[current].setAttribute("display", "inline");
    slider.valueAsNumber = current;
  };
  const pause = () => {
    clearInterval(timer);
    [timer, toggle.textContent] = [0, "Play"];
  };
  const play = () => {
    timer = setInterval(() => (figure.isConnected ? show(current + 1) : pause()), frameTime);
    toggle.textContent = "Pause";
  };
  /** @param {number} frame */
  const stepTo = (frame) => {
    pause();
    show(frame);
  };
  const toggle = button(".toggle", "Play", () => (timer ? pause() : play()));
  slider.addEventListener("input", () => stepTo(slider.valueAsNumber));
  const back = button("", "Back", () => stepTo(current - 1), "Back a frame");
  const step = button("", "Step", () => stepTo(current + 1), "Step a frame");
  figure.append(make("p.controls", toggle, back, step, slider));
  if (!matchMedia("(prefers-reduced-motion: reduce)").matches) play();
  return pause;
}
