// The tabs, which choose the panel beside the session. On a phone, choosing the open one closes it.

import { byId, useArrows } from "./dom.js";

const PANELS = ["course", "workspace", "steps", "help"];

export const isNarrow = () => matchMedia("(max-width: 760px)").matches;

/** @param {string} [wanted] */
export function showPanel(wanted) {
  for (const name of PANELS) {
    const [panel, tab] = [byId(name), byId(`${name}-tab`)];
    const wasHidden = panel.hidden;
    panel.hidden = name !== wanted;
    tab.setAttribute("aria-selected", String(name === wanted));
    tab.tabIndex = name === (wanted ?? PANELS[0]) ? 0 : -1;
    if (wasHidden && !panel.hidden) panel.dispatchEvent(new Event("show"));
  }
}

export function setUpPanels() {
  useArrows(byId("tabs"));
  for (const name of PANELS) {
    // On a wide screen there is room for a panel, so a second click leaves it open.
    const choose = () => showPanel(isNarrow() && !byId(name).hidden ? undefined : name);
    byId(`${name}-tab`).addEventListener("click", choose);
  }
  showPanel(isNarrow() ? undefined : "course");
}
