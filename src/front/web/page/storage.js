// The browser's database, which has a table of workspaces and a table of files.

import { warn } from "./dom.js";

/** The version of the stored form. `docs/browser.md` describes it. */
export const STORED_FORM = 1;

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
export function settled(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** @param {unknown} error */
export function warnOfStorage(error) {
  const name = error instanceof Error ? error.name : "";
  /** @type {Record<string, string>} */
  const causes = {
    QuotaExceededError: "This browser's storage is full",
    VersionError: "This browser's storage is from a later release of aplomb",
  };
  const cause = causes[name] ?? "This browser denies aplomb its storage";
  warn("storage", `${cause}, so your work is not being kept. Use Download before you leave.`);
}

export class Database {
  /** @type {IDBDatabase | undefined} */
  #open;

  get isOpen() {
    return this.#open !== undefined;
  }

  async open() {
    try {
      const request = indexedDB.open("aplomb", STORED_FORM);
      request.onupgradeneeded = () => {
        request.result.createObjectStore("workspaces", { keyPath: "id" });
        request.result
          .createObjectStore("files", { keyPath: "path" })
          .createIndex("stamp", "stamp");
      };
      const open = await settled(request);
      // A later release may need to upgrade it, from another tab.
      open.onversionchange = () => open.close();
      this.#open = open;
    } catch (error) {
      warnOfStorage(error);
    }
  }

  /**
   * Does some work all at once or not at all. If that fails, it warns the user and gives `undefined`.
   * @template T
   * @param {"workspaces" | "files"} table
   * @param {IDBTransactionMode} mode
   * @param {(store: IDBObjectStore) => Promise<T>} work
   * @returns {Promise<T | undefined>}
   */
  async use(table, mode, work) {
    if (!this.#open) return undefined;
    try {
      const transaction = this.#open.transaction(table, mode);
      const ended = new Promise((resolve, reject) => {
        transaction.oncomplete = resolve;
        transaction.onabort = () => reject(transaction.error);
      });
      return (await Promise.all([work(transaction.objectStore(table)), ended]))[0];
    } catch (error) {
      warnOfStorage(error);
      return undefined;
    }
  }
}
