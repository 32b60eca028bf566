// The grid of entries by mazes. It is one stop for the Tab key; the arrow keys move within it.

const mazesPerPage = 12;

class Grid {
  first = 0; // the first maze shown

  constructor(leaderboard, viewer) {
    this.leaderboard = leaderboard;
    this.viewer = viewer;
    this.table = byId("grid");
    this.table.addEventListener("keydown", (event) => this.move(event));
    this.table.addEventListener("focusin", (event) => this.setTabStop(event.target));
    this.offerPages();
    this.render();
  }

  offerPages() {
    const { mazes } = contest;
    if (mazes.length <= mazesPerPage) return;
    const ranges = [];
    for (let i = 0; i < mazes.length; i += mazesPerPage) {
      const page = mazes.slice(i, i + mazesPerPage);
      ranges.push(page.length > 1 ? `${page[0].name} to ${page.at(-1).name}` : page[0].name);
    }
    byId("runs-title").after(chooser("Mazes", ranges, 0, (page) => {
      this.first = page * mazesPerPage;
      this.render();
    }));
  }

  render() {
    const mazes = [...contest.mazes.keys()].slice(this.first, this.first + mazesPerPage);
    const row = (entry) => html("tr", {},
      html("th", { scope: "row" }, html("bdi", { title: contest.entries[entry].name }, breakable(contest.entries[entry].name))),
      mazes.map((maze) => this.cell(entry, maze)));
    setChildren(this.table,
      html("thead", {}, html("tr", {}, html("th", { scope: "col" }, "Entry"), mazes.map((maze) => this.header(maze)))),
      html("tbody", {}, this.leaderboard.shown.map(row)));
    this.setTabStop(this.table.querySelector("button"));
  }

  header(index) {
    const maze = contest.mazes[index];
    return html("th", { scope: "col" },
      html("bdi", {}, maze.name),
      !contest.opaque && html("small", {}, `${maze.rows}×${maze.cols}`),
      hasOptimum && html("small", { title: bestName(maze) }, `★ ${maze.proven ? "" : "≤ "}${whole(maze.figure)}`));
  }

  cell(entry, maze) {
    const { kind, sign, text, remark } = outcome(entry, maze);
    const [line, subline] = kind === "failed" || kind === "waiting" ? [sign, text] : [`${sign} ${text}`, remark];
    const attributes = { type: "button", class: kind, tabindex: -1, click: () => this.viewer.open(entry, maze) };
    return html("td", {}, html("button", attributes, line, subline && html("small", {}, subline)));
  }

  setTabStop(button) {
    if (this.tabStop) this.tabStop.tabIndex = -1;
    this.tabStop = button;
    if (button) button.tabIndex = 0;
  }

  move(event) {
    const steps = {
      ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1],
      PageUp: [-10, 0], PageDown: [10, 0], Home: [0, -Infinity], End: [0, Infinity],
    }[event.key];
    const cell = event.target.closest("td");
    if (!steps || !cell || event.altKey) return;
    event.preventDefault();
    const { rows } = this.table;
    const { cells } = rows[clamp(cell.parentNode.rowIndex + steps[0], 1, rows.length - 1)];
    cells[clamp(cell.cellIndex + steps[1], 1, cells.length - 1)].firstChild.focus();
  }
}
