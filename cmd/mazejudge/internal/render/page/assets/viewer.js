// The dialog that shows one run. The address names the run, so that it can be linked to.

class Viewer {
  request = 0; // counts calls of open, so that a slow one cannot overwrite a later one

  constructor(leaderboard) {
    this.leaderboard = leaderboard;
    this.dialog = byId("viewer");
    this.stage = new Stage();
    this.replay = new Replay(this.stage);
    this.neighbours = {};
    for (const id of ["previous-entry", "next-entry", "previous-maze", "next-maze"]) {
      byId(id).addEventListener("click", () => this.neighbours[id] && this.open(...this.neighbours[id]));
    }
    byId("close").addEventListener("click", () => this.dialog.close());
    this.dialog.addEventListener("close", () => {
      if (this.dialog.open) return; // The event comes late, and another run was opened meanwhile.
      this.replay.pause();
      this.setAddress("");
    });
    addEventListener("hashchange", () => this.followAddress());
  }

  followAddress() {
    const wanted = new URLSearchParams(location.hash.slice(1));
    const entry = contest.entries.findIndex(({ name }) => name === wanted.get("entry"));
    const maze = contest.mazes.findIndex(({ name }) => name === wanted.get("maze"));
    if (entry >= 0) this.open(entry, maze >= 0 ? maze : firstMazeToShow(entry));
  }

  setAddress(fragment) {
    try {
      history.replaceState(null, "", `#${fragment}`);
    } catch {
      // A course site may show the page in a frame that has no address of its own.
    }
  }

  async open(entryIndex, mazeIndex) {
    const request = ++this.request;
    const entry = contest.entries[entryIndex];
    const maze = contest.mazes[mazeIndex];
    if (!maze) return;
    this.findNeighbours(entryIndex, mazeIndex);
    const run = (await unpackJSON(entry.runs))[mazeIndex];
    const scene = maze.layout && (await loadScene(maze, run.drawing || undefined));
    const logs = await logsOf(run);
    if (request !== this.request) return;

    setChildren(byId("viewer-title"), html("bdi", {}, entry.name), html("span", {}, " on maze ", html("bdi", {}, maze.name)));
    const result = outcome(entryIndex, mazeIndex);
    byId("verdict").className = result.kind;
    byId("verdict").textContent = `${result.sign} ${headline(run, maze)}`;
    byId("message").textContent = printable(run.message);
    setChildren(byId("facts"), factsOf(run, maze));
    setChildren(byId("remarks"), remarksOf(run, scene, (cell, step) => this.pointAt(cell, step)));
    setChildren(byId("logs"), logs);
    this.replay.show(scene);
    this.stage.show(scene);
    this.setAddress(new URLSearchParams({ entry: entry.name, maze: maze.name }));
    if (!this.dialog.open) {
      this.dialog.showModal();
      byId("close").focus();
    }
    this.stage.draw();
  }

  findNeighbours(entry, maze) {
    const { shown } = this.leaderboard;
    const at = shown.indexOf(entry);
    const run = (e, m) => contest.entries[e] && contest.mazes[m] && [e, m];
    this.neighbours = {
      "previous-entry": run(shown[at - 1], maze), "next-entry": run(shown[at + 1], maze),
      "previous-maze": run(entry, maze - 1), "next-maze": run(entry, maze + 1),
    };
    // A button that was truly disabled would drop the keyboard's focus.
    for (const [id, target] of Object.entries(this.neighbours)) byId(id).setAttribute("aria-disabled", !target);
  }

  pointAt(cell, step) {
    if (this.stage.scene.walk) this.replay.jump(step);
    this.stage.closeUp(cell);
  }
}
