// The dialog that shows one run. The address names the run, so that it can be linked to,
// and opening, changing and closing it each add to the browser's history.

class Viewer {
  request = 0; // counts what was asked for, so that a slow run cannot replace a later one
  showing = false; // the dialog is open, or the reader has only just closed it
  pageTitle = document.title;
  onClose = () => this.visit("");

  // An address that names no entry shows defaultEntry, if that is one's name.
  constructor(leaderboard, defaultEntry = "") {
    this.leaderboard = leaderboard;
    this.defaultEntry = defaultEntry;
    this.dialog = byId("viewer");
    this.pane = new Pane(document);
    this.neighbours = {};
    for (const id of ["previous-entry", "next-entry", "previous-maze", "next-maze"]) {
      byId(id).addEventListener("click", () => this.neighbours[id] && this.open(...this.neighbours[id]));
    }
    byId("close").addEventListener("click", () => this.dialog.close());
    byId("dismiss").addEventListener("click", () => this.complain(""));
    this.dialog.addEventListener("close", () => {
      if (this.dialog.open || !this.showing) return; // The event comes late, and the address may have changed meanwhile.
      this.onClose();
      this.hide();
    });
    addEventListener("hashchange", () => this.followAddress());
  }

  followAddress() {
    const wanted = new URLSearchParams(location.hash.slice(1));
    const [entryName, mazeName] = [wanted.get("entry") ?? this.defaultEntry, wanted.get("maze")];
    const entry = contest.entries.findIndex(({ name }) => name === entryName);
    const maze = entry >= 0 && mazeName === null ? firstMazeToShow(entry) : contest.mazes.findIndex(({ name }) => name === mazeName);
    if (entry >= 0 && maze >= 0) return void this.show(entry, maze);
    this.hide();
    this.complain([
      entry < 0 && entryName && `There is no entry “${entryName}” here.`,
      maze < 0 && mazeName !== null && `There is no maze “${mazeName}” here.`,
      !entryName && mazeName !== null && "The address names no entry.",
    ].filter(Boolean).join(" "));
  }

  // complain says what is wrong with the address, or with "" that nothing is.
  complain(text) {
    byId("missing").hidden = !text;
    byId("missing").firstChild.textContent = text;
  }

  visit(fragment) {
    try {
      history.pushState(null, "", `#${fragment}`);
    } catch {
      // A course site may show the page in a frame that has no address of its own.
    }
  }

  open(entry, maze) {
    if (!contest.mazes[maze]) return;
    this.visit(new URLSearchParams({ entry: contest.entries[entry].name, maze: contest.mazes[maze].name }));
    this.show(entry, maze);
  }

  hide() {
    this.request++;
    this.showing = false;
    this.pane.replay.pause();
    this.dialog.close();
    document.title = this.pageTitle;
  }

  async show(entryIndex, mazeIndex) {
    const request = ++this.request;
    const entry = contest.entries[entryIndex];
    const maze = contest.mazes[mazeIndex];
    this.showing = this.dialog.open;
    this.complain("");
    document.title = `${entry.name} on maze ${maze.name} · ${this.pageTitle}`;
    this.findNeighbours(entryIndex, mazeIndex);
    const run = await loadRun(entryIndex, mazeIndex);
    if (request !== this.request) return;

    setChildren(byId("viewer-title"), html("bdi", {}, breakable(entry.name)), html("span", {}, " on maze ", html("bdi", {}, maze.name)));
    this.pane.show(run);
    this.showing = true;
    if (!this.dialog.open) {
      this.dialog.showModal();
      byId("close").focus();
    }
    for (const pane of this.dialog.querySelectorAll(".panes, #account")) pane.scrollTop = 0;
    this.pane.stage.draw();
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
}

async function loadRun(entryIndex, mazeIndex) {
  const maze = contest.mazes[mazeIndex];
  const run = (await unpackJSON(contest.entries[entryIndex].runs))[mazeIndex];
  const loaded = maze.layout && (await loadScene(maze, run.drawing || undefined));
  const scene = onlyLogsMatter(run, loaded) ? null : loaded;
  const logs = await logsOf(run, maze);
  return { run, maze, loaded, scene, logs, result: outcome(entryIndex, mazeIndex) };
}

// A Pane shows what loadRun returned. Its parts are in root, which is the document or a shadow tree.
class Pane {
  constructor(root) {
    this.byId = (id) => root.getElementById(id);
    this.stage = new Stage(this.byId);
    this.replay = new Replay(this.stage);
  }

  show({ run, maze, loaded, scene, logs, result }) {
    this.byId("verdict").className = result.kind;
    this.byId("verdict").textContent = `${result.sign} ${headline(run, maze)}`;
    this.byId("message").textContent = printable(run.message);
    setChildren(this.byId("facts"), factsOf(run, maze, loaded?.game));
    setChildren(this.byId("remarks"), remarksOf(run, loaded, (cell, step) => this.pointAt(cell, step)));
    setChildren(this.byId("logs"), logs);
    this.replay.show(scene);
    this.stage.show(scene);
  }

  pointAt(cell, step) {
    if (this.stage.scene.walk) this.replay.jump(step);
    this.stage.closeUp(cell);
  }
}
