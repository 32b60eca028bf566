// Starts the page, and keeps its theme.

function main() {
  document.documentElement.classList.add("ready");
  const leaderboard = new Leaderboard();
  const viewer = new Viewer(leaderboard);
  const grid = new Grid(leaderboard, viewer);
  leaderboard.onChange = () => grid.render();
  leaderboard.onChoose = (entry) => viewer.open(entry, firstMazeToShow(entry));
  startTheme(() => viewer.pane.stage.restyle());
  viewer.followAddress();
  for (const bench of contest.benches ?? []) showBench(bench);
}

// firstMazeToShow returns an entry's first failure, or else the first maze.
const firstMazeToShow = (entry) => Math.max(0, contest.entries[entry].results.findIndex(isVerdict));

// startTheme follows the system until the reader chooses, and remembers that choice.
function startTheme(changed) {
  const { dataset } = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)");
  const isDark = () => (dataset.theme ? dataset.theme === "dark" : system.matches);
  const update = () => {
    byId("theme").textContent = isDark() ? "Light" : "Dark";
    changed();
  };
  byId("theme").addEventListener("click", () => {
    dataset.theme = isDark() ? "light" : "dark";
    withStorage((storage) => storage.setItem(themeKey, dataset.theme));
    update();
  });
  withStorage((storage) => (dataset.theme = storage.getItem(themeKey) ?? ""));
  system.addEventListener("change", update);
  update();
}

const themeKey = "mazejudge-theme";

function withStorage(use) {
  try {
    use(localStorage);
  } catch {
    // A browser may deny storage to a file or a frame.
  }
}
