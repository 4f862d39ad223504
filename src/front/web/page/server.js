// The transport for `aplomb --web`. Requests are posted, and one request always waits for events.

/**
 * @param {import("./link.js").Link} link
 * @returns {Promise<import("./link.js").Transport>}
 */
export async function connectToServer(link) {
  /**
   * @param {string} path
   * @param {string} body
   */
  async function post(path, body) {
    // The address has the token.
    const response = await fetch(path + location.search, { method: "POST", body });
    if (!response.ok) throw new Error(await response.text());
    return response.json();
  }

  let next = 0;
  /** @param {boolean} isOld */
  async function takeEvents(isOld) {
    const batch = await post("/events", isOld ? "" : String(next));
    next = batch.next;
    for (const event of batch.events) link.receive({ ...event, isOld });
  }

  function lose() {
    const reason =
      "aplomb is no longer running. Start aplomb --web again, and open the new address.";
    link.receive({ event: "ended", reason });
    link.abandonRequests();
  }

  await takeEvents(true);
  (async () => {
    for (;;) await takeEvents(false);
  })().catch(lose);

  // Each request is posted after the last has arrived, so that lines keep their order.
  let posted = Promise.resolve();
  return {
    send(request) {
      posted = posted.then(() => post("/request", JSON.stringify(request))).catch(lose);
    },
    stop() {
      post("/stop", "").catch(lose);
    },
  };
}
