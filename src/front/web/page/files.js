// The files of the single-file page. All its tabs share them.

import { fromBase64, toBase64 } from "./dom.js";
import { STORED_FORM, settled } from "./storage.js";

/**
 * A file's bytes are in base 64. Each write gives it a new `stamp`.
 * @typedef {{version: number, path: string, data: string, stamp: number}} StoredFile
 */

export class Files {
  /** @type {Map<string, StoredFile>} What the interpreter has been told. */
  #known = new Map();
  #written = Promise.resolve();

  /**
   * @param {import("./storage.js").Database} database
   * @param {Record<string, string>} builtIn a teacher's files, which a user's own may hide
   * @param {(text: string) => void} say
   */
  constructor(database, builtIn, say) {
    this.database = database;
    this.builtIn = builtIn;
    this.say = say;
  }

  all() {
    const own = [...this.#known.values()].map((file) => [file.path, file.data]);
    return { ...this.builtIn, ...Object.fromEntries(own) };
  }

  /** What other tabs have written since this was last asked, or `null` if that is nothing. */
  async changes() {
    await this.#written;
    /** @type {[string, string | null][]} */
    const changed = [];
    await this.database.use("files", "readonly", async (store) => {
      const byStamp = store.index("stamp");
      const stamps = new Set();
      const cursor = byStamp.openKeyCursor();
      for (let at = await settled(cursor); at; at = await settled(cursor)) {
        stamps.add(at.key);
        const path = String(at.primaryKey);
        if (this.#known.get(path)?.stamp !== at.key) {
          const file = await settled(store.get(path));
          this.#known.set(path, file);
          changed.push([path, file.data]);
        }
        at.continue();
      }
      // A stamp of 0 is that of a file which could not be stored.
      for (const { path, stamp } of this.#known.values()) {
        if (stamp === 0 || stamps.has(stamp)) continue;
        this.#known.delete(path);
        changed.push([path, Object.hasOwn(this.builtIn, path) ? this.builtIn[path] : null]);
      }
    });
    return changed.length > 0 ? Object.fromEntries(changed) : null;
  }

  /** @param {import("./link.js").Events["file"]} change */
  write(change) {
    this.#written = this.#written.then(() => this.#store(change));
  }

  /** @param {import("./link.js").Events["file"]} change */
  async #store({ path, data, added }) {
    const known = this.#known.get(path);
    const before = known?.data ?? (Object.hasOwn(this.builtIn, path) ? this.builtIn[path] : "");
    const own = added === null ? data : joined(before, added);
    const stamp = await this.database.use("files", "readwrite", async (store) => {
      /** @type {StoredFile | undefined} */
      const stored = await settled(store.get(path));
      const isForeign = stored !== undefined && stored.stamp !== known?.stamp && known?.stamp !== 0;
      const file = { version: STORED_FORM, path, data: own, stamp: 1 + Math.random() };
      if (isForeign && added !== null) {
        // The stamp is not the one that is remembered, so the whole file will be read back.
        store.put({ ...file, data: joined(stored.data, added) });
        return -1;
      }
      if (isForeign && stored.data !== own) {
        const copy = path.replace(/(\.[^./]+)?$/, `-${Date.now()}$1`);
        store.put({ ...stored, path: copy });
        this.say(`Another tab had changed ${path}, so its version is kept as ${copy}`);
      }
      if (own === null) store.delete(path);
      else store.put(file);
      return file.stamp;
    });
    if (own === null) this.#known.delete(path);
    else this.#known.set(path, { version: STORED_FORM, path, data: own, stamp: stamp ?? 0 });
  }
}

/**
 * @param {string} first
 * @param {string} second
 */
function joined(first, second) {
  const [start, end] = [fromBase64(first), fromBase64(second)];
  const both = new Uint8Array(start.length + end.length);
  both.set(start);
  both.set(end, start.length);
  return toBase64(both);
}
