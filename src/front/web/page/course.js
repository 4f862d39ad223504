// The course: its lessons with their progress, and the exercise that is open.

import { button, byId, fromView, make } from "./dom.js";
import { makeRunnable } from "./examples.js";
import { oneAtATime } from "./link.js";
import { showPanel } from "./panels.js";

/**
 * @typedef {{number: string, name: string, isDone: boolean}} Exercise
 * @typedef {{number: string, title: string, exercises: Exercise[]}} Lesson
 * @typedef {{path: string | null, lessons: Lesson[], open: string | null}} Outline
 */

export class Course {
  /** The outline that is on the page, so that it is drawn again only if it has changed. */
  #drawn = "";

  /**
   * @param {import("./link.js").Link} link
   * @param {import("./prompt.js").Prompt} prompt
   * @param {string[]} folders those of a teacher's lessons
   */
  constructor(link, prompt, folders) {
    this.link = link;
    this.prompt = prompt;
    this.folders = folders;
    this.drafts = prompt.drafts;
    link.on("show", ({ kind, html, isOld }) => kind === "course" && this.#add(html ?? "", isOld));
    link.on("state", this.#refresh);
    byId("course").addEventListener("show", this.#refresh);
    byId("course-contents").addEventListener("click", () =>
      this.#showLesson(Boolean(byId("lesson").hidden)),
    );
    for (const command of byId("course").querySelectorAll("[data-learn]")) {
      command.addEventListener("click", () =>
        this.#learn(command.getAttribute("data-learn") ?? ""),
      );
    }
  }

  /** Opens the exercise that was open when the page was left, so that answers are still checked. */
  resume() {
    for (const text of this.drafts.exercise) this.#learn(text);
  }

  /** @param {string} text what follows ]learn */
  #learn(text) {
    return this.link.ask("learn", { text });
  }

  /** @param {string} text */
  async #changeCourse(text) {
    await this.#learn(text);
    await this.#refresh();
    if (text === "stop") this.#showLesson(false);
  }

  /**
   * A page with a heading starts afresh. A hint or a solution goes under its exercise.
   * @param {string} html
   * @param {boolean} [isOld]
   */
  #add(html, isOld) {
    const page = makeRunnable(fromView(html), this.prompt);
    const isNew = page.querySelector("h2, h3") !== null;
    if (isNew) byId("lesson").replaceChildren();
    byId("lesson").append(page);
    this.#showLesson(true);
    if (!isOld) showPanel("course");
    byId("course-scroller").scrollTop = isNew ? 0 : byId("course-scroller").scrollHeight;
  }

  /** @param {boolean} isWanted */
  #showLesson(isWanted) {
    const isShown = isWanted && byId("lesson").hasChildNodes();
    byId("lesson").hidden = !isShown;
    byId("outline").hidden = isShown;
    byId("course-contents").setAttribute("aria-pressed", String(!isShown));
  }

  #refresh = oneAtATime(async () => {
    if (byId("course").hidden && !byId("lesson").hasChildNodes()) return;
    /** @type {Outline | null} */
    const outline = await this.link.ask("course");
    if (!outline || JSON.stringify(outline) === this.#drawn) return;
    this.#drawn = JSON.stringify(outline);
    if (byId("lesson").hasChildNodes()) {
      this.drafts.exercise = outline.open ? [outline.path ?? "", outline.open].filter(Boolean) : [];
      this.drafts.save();
    }
    const all = outline.lessons.flatMap((lesson) => lesson.exercises);
    const done = all.filter((exercise) => exercise.isDone).length;
    byId("course-progress").textContent = `${done} of ${all.length} done`;
    for (const command of byId("course").querySelectorAll("button[data-learn]")) {
      if (command.matches(".primary"))
        command.textContent = outline.open ? "Next" : done ? "Go on" : "Begin";
      else command.toggleAttribute("hidden", !outline.open);
    }
    const others = this.folders.filter((folder) => folder !== outline.path);
    const switches = others.map((folder) =>
      button("", `Your class: ${folder}`, () => this.#changeCourse(folder)),
    );
    if (outline.path)
      switches.push(button("", "The built-in course", () => this.#changeCourse("stop")));
    byId("outline").replaceChildren(
      make("h2", outline.path ?? "Array thinking, with a deck of cards"),
      make("p.row.offer", ...switches),
      make("ul.list", ...outline.lessons.map((lesson) => this.#row(lesson))),
    );
  });

  /** @param {Lesson} lesson */
  #row({ number, title, exercises }) {
    const dots = exercises.map(({ number, name, isDone }) => {
      const label = `Exercise ${number}: ${name}${isDone ? ", done" : ""}`;
      const dot = button(
        isDone ? ".is-done" : "",
        isDone ? "●" : "○",
        () => this.#learn(number),
        label,
      );
      // The keyboard has Next, and is spared some eighty stops.
      return Object.assign(dot, { title: label, tabIndex: -1 });
    });
    const start = button(".plain", title, () => this.#learn(number));
    return make("li", make("span.faint", number), start, make("span.exercises", ...dots));
  }
}
