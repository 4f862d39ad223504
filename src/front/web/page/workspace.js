// The lists in the Workspace panel: paused calls, names, files, and other kept workspaces.

import { button, byId, fromBase64, make, offerDownload, toBase64 } from "./dom.js";

/** A larger file than this is refused, since it would be copied several times on its way in. */
const LARGEST_FILE = 32 << 20;

/** @param {string} name */
function fileNameOf(name) {
  const last = name.split(/[/\\]/).at(-1) || "workspace";
  return last.endsWith(".apl") ? last : `${last}.apl`;
}

/**
 * Replaces a list's rows if they have changed, so that the focus is not lost for nothing.
 * @template T
 * @param {string} id
 * @param {T} data
 * @param {(data: T) => (Node | string)[]} draw
 */
function redraw(id, data, draw) {
  const json = JSON.stringify(data);
  if (drawn.get(id) !== json) byId(id).replaceChildren(...draw(data));
  drawn.set(id, json);
}

/** @type {Map<string, string>} */
const drawn = new Map();

export class Lists {
  /**
   * @param {import("./link.js").Link} link
   * @param {import("./editor.js").Editor} editor
   * @param {import("./keeper.js").Keeper} [keeper]
   */
  constructor(link, editor, keeper) {
    this.link = link;
    this.editor = editor;
    this.keeper = keeper;
    link.on("state", (state) => this.#update(state));
    byId("workspace").addEventListener("show", () => this.#listOthers());
    byId("download").addEventListener("click", async () => {
      const answer = await link.ask("source");
      if (answer) offerDownload(fileNameOf(answer.name), answer.source);
    });
    byId("new-function").addEventListener("submit", (event) => {
      event.preventDefault();
      const field = /** @type {HTMLInputElement} */ (byId("new-name"));
      editor.open(field.value.trim(), 0);
      field.value = "";
    });
    this.#takeFiles();
  }

  /** @param {import("./link.js").State} state */
  #update({ workspace, names, moreNames, files, pause }) {
    byId("workspace-name").textContent = workspace || "CLEAR WS";
    redraw("names", { names, moreNames }, () => [
      ...names.map((name) => this.#nameRow(name)),
      ...(moreNames > 0 ? [make("li.faint", `… and ${moreNames} more`)] : []),
      ...(names.length === 0 ? [make("li.faint", "The workspace is empty.")] : []),
    ]);
    redraw("files", files, () => [
      ...files.map((file) => this.#fileRow(file)),
      make("li.faint", "Drop a file on the page, for )load or ⎕NGET."),
    ]);
    redraw("calls", pause, () => (pause ? this.#pauseRows(pause) : []));
  }

  /** @param {import("./link.js").Pause} pause */
  #pauseRows({ calls, locals }) {
    const inView = calls.findIndex((call) => call.isInView);
    const rows = calls.map(({ label, code, isInView }, i) => {
      const move = () =>
        isInView || this.link.command(i > inView ? `]up ${i - inView}` : `]down ${inView - i}`);
      const choose = button(".plain.code", label, move);
      choose.setAttribute("aria-current", String(isInView));
      return make("li", choose, make("span.grow.code.faint", code));
    });
    return [
      make("div.heading", make("h2", "Locals")),
      make("ul.list", ...locals.map((local) => this.#nameRow(local, true))),
      make("div.heading", make("h2", "Calls")),
      make("ul.list", ...rows),
    ];
  }

  /**
   * @param {import("./link.js").Name} name
   * @param {boolean} [isLocal]
   */
  #nameRow({ name, kind, shape, summary }, isLocal) {
    const isShown = isLocal || kind === "variable" || kind === "namespace";
    const choose = button(".plain.code", name, () =>
      isShown ? this.link.command(name) : this.editor.open(name, 0),
    );
    choose.title = isShown ? "Show it" : "Edit it";
    const about = make(kind === "variable" ? "span.grow.faint.code" : "span.grow.faint", summary);
    return make("li", choose, about, make("span.shape", shape || kind));
  }

  /** @param {string} name */
  #fileRow(name) {
    const download = async () => {
      const data = await this.link.ask("get", { name });
      if (data !== null) offerDownload(name, fromBase64(data));
    };
    const row = make("li", make("span.grow.code", name));
    if (/\.(apl[sfon]?|dyalog)$/i.test(name)) {
      const written = /^[\w.-]+$/.test(name) ? name : `'${name.replaceAll("'", "''")}'`;
      row.append(
        button(".quiet", "Load", () => this.link.command(`)load ${written}`), `Load ${name}`),
      );
    }
    if (!this.keeper) return row;
    row.append(button(".quiet", "Download", download, `Download ${name}`));
    if (Object.hasOwn(this.keeper.files.builtIn, name)) return row;
    const remove = () => confirm(`Delete ${name}?`) && this.link.ask("remove", { name });
    row.append(button(".quiet", "Delete", remove, `Delete ${name}`));
    return row;
  }

  #takeFiles() {
    const chooser = /** @type {HTMLInputElement} */ (byId("file-input"));
    byId("add-files").addEventListener("click", () => chooser.click());
    chooser.addEventListener("change", async () => {
      await this.#put([...(chooser.files ?? [])]);
      chooser.value = "";
    });
    const hasFiles = (/** @type {DragEvent} */ event) =>
      Boolean(event.dataTransfer?.types.includes("Files"));
    addEventListener("dragover", (event) => {
      if (hasFiles(event)) event.preventDefault();
      document.body.classList.toggle("is-dropping", hasFiles(event));
    });
    addEventListener("dragleave", () => document.body.classList.remove("is-dropping"));
    addEventListener("drop", (event) => {
      document.body.classList.remove("is-dropping");
      if (hasFiles(event)) event.preventDefault();
      this.#put([...(event.dataTransfer?.files ?? [])]);
    });
  }

  /** @param {File[]} files */
  async #put(files) {
    for (const file of files) {
      const bytes = file.size <= LARGEST_FILE && (await file.arrayBuffer().catch(() => null));
      if (bytes)
        await this.link.ask("put", { name: file.name, data: toBase64(new Uint8Array(bytes)) });
      else this.link.say(`${file.name} was not added: it must be a file of at most 32 MiB.`);
    }
  }

  async #listOthers() {
    const { keeper } = this;
    if (!keeper) return;
    const rows = (await keeper.records())
      .filter(({ id }) => id !== keeper.id)
      .map(({ id, name, source, time }) => {
        const title = `${name || "CLEAR WS"}, ${new Date(time).toLocaleString()}`;
        const open = () => {
          keeper.choose(id);
          location.reload();
        };
        const remove = () =>
          confirm(`Delete ${title}?`) && keeper.remove(id).then(() => this.#listOthers());
        return make(
          "li",
          make("span.grow", title),
          button(".quiet", "Open", open, `Open ${title}`),
          button(
            ".quiet",
            "Download",
            () => offerDownload(fileNameOf(name), source),
            `Download ${title}`,
          ),
          button(".quiet", "Delete", remove, `Delete ${title}`),
        );
      });
    const heading = make("div.heading", make("h2", "Other workspaces in this browser"));
    byId("others").replaceChildren(...(rows.length > 0 ? [heading, make("ul.list", ...rows)] : []));
  }
}
