// The working of a line, one step at a time, and the lighting of the cells that made a cell.

import { byId, fromView, make } from "./dom.js";
import { showPanel } from "./panels.js";

const AGAIN =
  "The line was run again for this, with the variables as they are now, and then undone.";

export class Steps {
  /** @type {string[][]} The pieces of each step. */
  #steps = [];
  #at = 0;
  #isWhole = false;

  /** @param {import("./link.js").Link} link */
  constructor(link) {
    this.link = link;
    byId("step-back").addEventListener("click", () => this.#go(this.#at - 1));
    byId("step-forward").addEventListener("click", () => this.#go(this.#at + 1));
    byId("step-all").addEventListener("click", () => {
      this.#isWhole = !this.#isWhole;
      this.#go(this.#at);
    });
    byId("steps").addEventListener("keydown", ({ key, target }) => {
      if (target instanceof Element && target.closest(".linked")) return;
      if (key === "ArrowLeft" || key === "ArrowRight")
        this.#go(this.#at + (key === "ArrowLeft" ? -1 : 1));
    });
    for (const pointed of ["pointerover", "click"])
      addEventListener(pointed, ({ target }) => light(target));
    addEventListener("keydown", moveAmongCells);
  }

  /** @param {string} line without one, it is the line that has failed or paused */
  async explain(line) {
    this.#steps = (await this.link.ask("explain", { text: line })) ?? [];
    showPanel("steps");
    this.#go(0);
    byId(this.#steps.length > 1 && !this.#isWhole ? "step-forward" : "step-view").focus();
  }

  /** @param {number} step */
  #go(step) {
    const count = this.#steps.length;
    if (count === 0)
      return byId("step-view").replaceChildren(make("p.faint", "That line has no steps."));
    const focused = document.activeElement;
    this.#at = Math.max(0, Math.min(step, count - 1));
    const pieces = this.#isWhole ? this.#steps.flat() : this.#steps[this.#at];
    byId("step-view").replaceChildren(...pieces.map(fromView), make("p.faint", AGAIN));
    byId("step-view").classList.toggle("is-whole", this.#isWhole);
    byId("step-view").scrollTop = 0;
    byId("step-count").textContent = this.#isWhole ? "" : `Step ${this.#at + 1} of ${count}`;
    byId("step-back").toggleAttribute("disabled", this.#isWhole || this.#at === 0);
    byId("step-forward").toggleAttribute("disabled", this.#isWhole || this.#at === count - 1);
    byId("step-all").removeAttribute("disabled");
    byId("step-all").setAttribute("aria-pressed", String(this.#isWhole));
    if (focused?.matches("#steps :disabled")) byId("step-view").focus();
  }
}

/**
 * Lights a cell of a result, and the cells of the arguments that it names in `data-from`.
 * @param {EventTarget | null} target
 */
function light(target) {
  const picture = target instanceof Element ? target.closest(".linked") : null;
  const made = target instanceof Element ? target.closest("[data-from]") : null;
  if (!picture) return;
  const sources = new Set(made?.getAttribute("data-from")?.split(" "));
  for (const cell of picture.querySelectorAll("[data-cell], [data-from]")) {
    cell.classList.toggle(
      "is-lit",
      cell === made || sources.has(cell.getAttribute("data-cell") ?? ""),
    );
  }
}

/** @param {KeyboardEvent} event */
function moveAmongCells(event) {
  const { key, target } = event;
  if (!(target instanceof Element && target.matches(".linked"))) return;
  if (key !== "ArrowLeft" && key !== "ArrowRight") return;
  event.preventDefault();
  const cells = [...target.querySelectorAll("[data-from]")];
  const at = cells.findIndex((cell) => cell.matches(".is-lit"));
  const next = cells.at((key === "ArrowRight" ? at + 1 : Math.max(at, 0) - 1) % cells.length);
  light(next ?? null);
  next?.scrollIntoView({ block: "nearest", inline: "nearest" });
}
