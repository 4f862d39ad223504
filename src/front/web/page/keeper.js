// Keeps the workspace of the single-file page from one visit to the next.
//
// Each tab has a record of its own, and holds a lock on it. A new tab takes up the latest record that
// no tab holds. If all are held, it starts from a copy. So no tab ever writes over another's work.

import { warn } from "./dom.js";
import { Files } from "./files.js";
import { oneAtATime } from "./link.js";
import { Database, STORED_FORM, settled } from "./storage.js";

/**
 * @typedef {{version: number, id: string, revision: number, time: number}
 *   & import("./link.js").Workspace} Kept
 */

const newId = () => crypto.getRandomValues(new Uint32Array(2)).join("-");

/**
 * Takes a record's lock until the tab closes, and tells whether it could. A tab that is being
 * reloaded may still hold its own for a moment.
 * @param {string} id
 * @param {boolean} isOwn
 * @returns {Promise<boolean>}
 */
function hold(id, isOwn) {
  return new Promise((resolve) => {
    if (!navigator.locks) return resolve(isOwn);
    const options = isOwn ? { signal: AbortSignal.timeout(300) } : { ifAvailable: true };
    const request = navigator.locks.request(`aplomb ${id}`, options, (lock) => {
      resolve(Boolean(lock));
      return lock && new Promise(() => {});
    });
    request.catch((error) => resolve(isOwn && error.name === "SecurityError"));
  });
}

export class Keeper {
  database = new Database();
  id = "";
  /** @type {import("./link.js").Workspace | null} The workspace, as the interpreter last gave it. */
  workspace = null;
  /** That of this tab's record when it was last read or written, or 0 if there is none yet. */
  #revision = 0;
  /** Whether the last line's workspace has come from the interpreter. */
  #isSettled = true;
  #isStoring = false;

  /**
   * @param {import("./link.js").Link} link
   * @param {import("./drafts.js").Drafts} drafts
   * @param {Record<string, string>} builtIn
   */
  constructor(link, drafts, builtIn) {
    this.drafts = drafts;
    this.files = new Files(this.database, builtIn, (text) => link.say(text));
    link.on("file", (change) => this.files.write(change));
    link.on("keep", ({ workspace, trouble, isFirst }) => {
      warn("workspace", trouble ?? undefined);
      this.workspace = workspace ?? this.workspace;
      if (!isFirst) this.store();
    });
    link.on("putBy", async () => {
      if (await this.putBy())
        link.say("What you had is kept under Workspace, with the other workspaces.");
    });
    // A large workspace takes a second or two to store, and the browser asks before it leaves that.
    link.on("busy", () => (this.#isSettled = false));
    link.on("answer", () => (this.#isSettled = true));
    addEventListener("beforeunload", (event) => {
      const isOnItsWay = !this.#isSettled && document.body.dataset.state === "ready";
      if (isOnItsWay || this.#isStoring) event.preventDefault();
    });
    // A draft is found again through its workspace's record.
    drafts.onChange = () => this.#revision || this.store();
  }

  async open() {
    await this.database.open();
    const [records] = await Promise.all([this.records(), this.files.changes()]);
    const own = records.find((record) => record.id === this.drafts.tabId());
    for (const record of new Set(own ? [own, ...records] : records)) {
      if (!(await hold(record.id, record === own))) continue;
      // Its tab may have written to it since the list was read.
      const latest = await this.database.use("workspaces", "readonly", (store) =>
        settled(store.get(record.id)),
      );
      [this.id, this.workspace] = [record.id, latest ?? record];
      this.#revision = (latest ?? record).revision;
      this.drafts.load(this.id);
      return;
    }
    this.workspace = own ?? records[0] ?? null;
    this.drafts.load((own ?? records[0])?.id ?? "");
    this.branch();
  }

  /**
   * All that this release can read, latest first.
   * @returns {Promise<Kept[]>}
   */
  async records() {
    const all = await this.database.use("workspaces", "readonly", (store) =>
      settled(store.getAll()),
    );
    return (all ?? [])
      .filter((record) => record.version === STORED_FORM)
      .sort((a, b) => b.time - a.time);
  }

  /** Leaves this tab's record as it is, and goes on in a new one. */
  branch() {
    [this.id, this.#revision] = [newId(), 0];
    hold(this.id, false);
    this.drafts.moveTo(this.id);
  }

  /** Stores a copy of the workspace as it is now, which is about to be replaced or changed. */
  async putBy() {
    if (!this.workspace) return false;
    const copy = {
      ...this.workspace,
      version: STORED_FORM,
      id: newId(),
      revision: 1,
      time: Date.now() - 1,
    };
    return Boolean(
      await this.database.use("workspaces", "readwrite", (store) => settled(store.put(copy))),
    );
  }

  startAfresh() {
    this.workspace = null;
    this.branch();
  }

  /**
   * Has this tab open another record, when it is next loaded.
   * @param {string} id
   */
  choose(id) {
    this.drafts.setTabId(id);
  }

  /** @param {string} id */
  async remove(id) {
    await this.database.use("workspaces", "readwrite", (store) => settled(store.delete(id)));
    this.drafts.remove(id);
  }

  store = oneAtATime(async () => {
    if (!this.workspace) return;
    const { name, source, isSaved, file } = this.workspace;
    this.#isStoring = true;
    const revision = await this.database.use("workspaces", "readwrite", async (store) => {
      // Where there are no locks, this is what notices a duplicated tab.
      const stored = await settled(store.get(this.id));
      if (stored && stored.revision !== this.#revision) this.branch();
      const [id, revision] = [this.id, this.#revision + 1];
      store.put({
        version: STORED_FORM,
        id,
        revision,
        time: Date.now(),
        name,
        source,
        isSaved,
        file,
      });
      return { id, revision };
    });
    this.#isStoring = false;
    if (revision?.id === this.id) this.#revision = revision.revision;
  });
}
