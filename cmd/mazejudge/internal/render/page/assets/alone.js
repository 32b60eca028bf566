// Starts the viewer on a page that holds one entry's runs and nothing else.

/**
 * Opens the run that the address names. Closing the viewer follows the link with the id "back".
 * @returns {void}
 */
function showAlone() {
  const viewer = new Viewer({ shown: [0] });
  const back = /** @type {HTMLAnchorElement} */ (byId("back"));
  byId("next-entry")?.parentElement?.toggleAttribute("hidden", true);
  viewer.stage.restyle();
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => viewer.stage.restyle());
  byId("viewer")?.addEventListener("close", () => {
    if (document.referrer === back.href && history.length > 1) history.back();
    else location.replace(back.href);
  });
  const show = () => {
    const wanted = new URLSearchParams(location.hash.slice(1)).get("maze");
    viewer.open(0, Math.max(0, contest.mazes.findIndex((/** @type {{name: string}} */ maze) => maze.name === wanted)));
  };
  addEventListener("pageshow", (event) => event.persisted && show());
  show();
}
