// The page that compares two entries: a scatter plot, and a dialog with both runs on the maze that the address names.

/** @returns {void} */
function showComparison() {
  document.documentElement.classList.add("ready");
  const pair = new Pair();
  startTheme(() => pair.panes.forEach(({ stage }) => stage.restyle()));
  const plot = /** @type {HTMLElement} */ (byId("scatter"));
  let width = 0;
  new ResizeObserver(() => {
    if (width === plot.clientWidth) return;
    width = plot.clientWidth;
    requestAnimationFrame(() => setChildren(plot, scatterPlot(width, "higherIsBetter" in plot.dataset)));
  }).observe(plot);
  pair.followAddress();
}

/**
 * @param {number} maze
 * @returns {string}
 */
const addressOfMaze = (maze) => `#${new URLSearchParams({ maze: contest.mazes[maze].name })}`;

class Pair {
  dialog = /** @type {HTMLDialogElement} */ (byId("pair"));
  maze = -1; // the one that the address names

  constructor() {
    const parts = /** @type {HTMLTemplateElement} */ (byId("viewer-parts")).content;
    const style = new CSSStyleSheet();
    style.replaceSync(document.querySelector("style")?.textContent ?? "");
    // A shadow tree lets each copy keep the ids by which the viewer finds its parts.
    this.panes = [...document.querySelectorAll(".side")].map((side) => {
      const root = side.attachShadow({ mode: "open" });
      root.adoptedStyleSheets = [style];
      root.append(/** @type {Element} */ (parts.querySelector(".panes")).cloneNode(true));
      return new Pane(root);
    });
    byId("previous-maze")?.addEventListener("click", () => this.visit(this.maze - 1));
    byId("next-maze")?.addEventListener("click", () => this.visit(this.maze + 1));
    byId("play-both")?.addEventListener("click", () => this.playBoth());
    byId("close")?.addEventListener("click", () => this.dialog.close());
    this.dialog.addEventListener("close", () => {
      if (this.dialog.open || this.maze < 0) return;
      history.pushState(null, "", "#");
      this.followAddress();
    });
    addEventListener("hashchange", () => this.followAddress());
  }

  /** @param {number} maze */
  visit(maze) {
    if (contest.mazes[maze]) location.replace(addressOfMaze(maze));
  }

  async followAddress() {
    const wanted = new URLSearchParams(location.hash.slice(1)).get("maze");
    const maze = (this.maze = contest.mazes.findIndex((/** @type {{name: string}} */ { name }) => name === wanted));
    for (const { replay } of this.panes) replay.pause();
    if (maze < 0) return this.dialog.close();
    const runs = await Promise.all(this.panes.map((_, entry) => loadRun(entry, maze)));
    if (maze !== this.maze) return;
    setChildren(byId("pair-title"), "Maze ", html("bdi", {}, wanted));
    byId("previous-maze")?.setAttribute("aria-disabled", String(maze === 0));
    byId("next-maze")?.setAttribute("aria-disabled", String(maze + 1 === contest.mazes.length));
    this.panes.forEach((pane, entry) => pane.show(runs[entry]));
    if (!this.dialog.open) this.dialog.showModal();
    for (const { stage } of this.panes) stage.draw();
  }

  // playBoth starts both walks from their beginnings, at one speed.
  playBoth() {
    const replays = this.panes.map(({ replay }) => replay).filter(({ scene }) => scene?.walk);
    const speed = Math.max(...replays.map((replay) => Number(replay.speed.value)));
    for (const replay of replays) {
      replay.speed.value = speed;
      replay.jump(0);
      replay.play();
    }
  }
}

/**
 * Plots the first entry's result on each maze against the second's. A run that failed lies beyond the end of its axis.
 * @param {number} width
 * @param {boolean} higherIsBetter
 * @returns {SVGElement}
 */
function scatterPlot(width, higherIsBetter) {
  const [left, bottom, beyond] = [62, 40, 34];
  const side = Math.min(width - left - beyond, 520);
  /** @type {{name: string, results: (number|string)[]}[]} */
  const [entry, baseline] = contest.entries;
  const figureOf = (/** @type {number|string} */ result) => (isVerdict(result) ? NaN : Number(result));
  const figures = [...entry.results, ...baseline.results].map(figureOf);
  const hasZero = figures.some((figure) => figure <= 0);
  const positive = figures.filter((figure) => figure > 0);
  const zero = positive.reduce((a, b) => Math.min(a, b), positive[0] ?? 2) / 2; // where a logarithmic scale has to put it, and all below it
  const scale = logScale([...positive, ...(hasZero || positive.length === 0 ? [zero] : [])], side / 55);
  const along = (/** @type {number} */ figure) => (isNaN(figure) ? side + beyond / 2 : side * scale.at(Math.max(figure, zero)));
  const x = (/** @type {number} */ figure) => left + along(figure);
  const y = (/** @type {number} */ figure) => beyond + side - along(figure);
  const label = (/** @type {number} */ atX, /** @type {number} */ atY, /** @type {string} */ text, more = {}) =>
    svg("text", { x: atX, y: atY, "text-anchor": "middle", ...more }, text);

  const shapes = { tied: 0, better: 4, worse: 2, unsolved: 1 }; // among the markers, from back to front
  const points = entry.results.map(figureOf).flatMap((figure, maze) => {
    if ([0, 1].some((side) => outcome(side, maze).kind === "waiting")) return []; // The judge's failure is neither one's.
    const old = figureOf(baseline.results[maze]);
    const ranked = figure > old === higherIsBetter ? "better" : "worse";
    const kind = isNaN(figure + old) ? "unsolved" : Math.abs(figure - old) <= 1e-13 * Math.abs(old) ? "tied" : ranked;
    const title = `Maze ${contest.mazes[maze].name}: ${entry.name} ${outcome(0, maze).text}, ${baseline.name} ${outcome(1, maze).text}`;
    return { kind, link: svg("a", { href: addressOfMaze(maze), class: kind }, svg("title", {}, title),
      svg("circle", { class: "reach", cx: x(old), cy: y(figure), r: 8 }), markerAt(shapes[kind], x(old), y(figure))) };
  });
  const [top, floor, right] = [beyond, beyond + side, left + side];
  /** @type {[number, string][]} */
  const ticks = scale.ticks.filter((/** @type {number} */ tick) => tick > zero).map((/** @type {number} */ tick) => [tick, rounded(tick)]);
  if (hasZero) ticks.push([0, figures.some((figure) => figure < 0) ? "≤ 0" : "0"]);
  if (figures.some(isNaN)) ticks.push([NaN, "failed"]);
  return svg("svg", { width: right + beyond, height: floor + bottom, role: "group", "aria-label": `${entry.name} against ${baseline.name}, maze by maze` },
    ticks.map(([tick, text]) => [
      svg("path", { class: "rule", d: `M${left} ${y(tick)}H${right}M${x(tick)} ${top}V${floor}` }),
      label(left - 6, y(tick) + 4, text, { "text-anchor": "end" }), label(x(tick), floor + 15, text),
    ]),
    svg("path", { class: "diagonal", d: `M${left} ${floor}L${right} ${top}` }),
    label(left + side / 2, floor + bottom - 4, baseline.name),
    label(-top - side / 2, 10, entry.name, { transform: "rotate(-90)" }),
    Object.keys(shapes).map((kind) => points.filter((point) => point.kind === kind).map(({ link }) => link)));
}
