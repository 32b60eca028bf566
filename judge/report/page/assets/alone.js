// Starts the viewer on a page that holds one entry's runs and nothing else.

/**
 * Opens the run that the address names. Closing the viewer follows the link with the id "back".
 * @returns {void}
 */
function showAlone() {
  const viewer = new Viewer({ shown: [0] }, contest.entries[0].name);
  const back = /** @type {HTMLAnchorElement} */ (byId("back"));
  viewer.onClose = () => location.assign(back.href);
  byId("next-entry")?.parentElement?.toggleAttribute("hidden", true);
  viewer.pane.stage.restyle();
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => viewer.pane.stage.restyle());
  addEventListener("pageshow", (event) => event.persisted && viewer.followAddress());
  viewer.followAddress();
}
