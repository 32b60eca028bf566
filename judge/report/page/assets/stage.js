// The canvas of the viewer: what it shows, and its zoom.

class Stage {
  zoom = 1; // 1 fits the whole maze
  checked = {}; // by name, the check boxes that the reader has changed

  constructor(byId) {
    this.byId = byId;
    this.canvas = this.byId("canvas");
    new ResizeObserver(() => this.draw()).observe(this.canvas);
    this.byId("zoom-in").addEventListener("click", () => this.zoomBy(2));
    this.byId("zoom-out").addEventListener("click", () => this.zoomBy(1 / 2));
    this.byId("zoom-fit").addEventListener("click", () => this.zoomBy(0));
    this.canvas.addEventListener("keydown", (event) => this.press(event));
    this.canvas.addEventListener("pointerdown", (event) => this.grab(event));
    this.canvas.addEventListener("pointermove", (event) => this.drag(event));
  }

  // show takes a scene, or null. The view stays while the maze does, so that entries can be compared.
  show(scene) {
    if (scene && scene.maze !== this.scene?.maze) {
      this.zoom = 1;
      this.centre = { x: scene.maze.layout.cols / 2, y: scene.maze.layout.rows / 2 };
    }
    this.scene = scene;
    this.byId("stage").hidden = !scene;
    setChildren(this.byId("switches"), scene?.switches().map((args) => this.checkBox(...args)));
    this.restyle();
  }

  checkBox(name, label, atFirst) {
    const change = () => {
      this.checked[name] = box.checked;
      this.restyle();
    };
    const box = html("input", { type: "checkbox", autocomplete: "off", id: `show-${name}`, change });
    box.checked = this.checked[name] ?? atFirst;
    return html("label", {}, box, ` ${label}`);
  }

  // restyle reads the theme and the check boxes again.
  restyle() {
    const { scene } = this;
    if (!scene) return void setChildren(this.byId("legend"));
    this.shown = Object.fromEntries(scene.switches().map(([name]) => [name, this.byId(`show-${name}`).checked]));
    this.inks = readInks();
    if (this.shown.heat) this.inks.best = this.inks.text; // Its own colour is among those of the heat.
    setChildren(this.byId("legend"), scene.legend(this.inks, this.shown));
    this.draw();
  }

  draw() {
    const { canvas, scene } = this;
    if (!scene || canvas.clientWidth === 0 || canvas.clientHeight === 0) return;
    canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
    canvas.height = Math.round(canvas.clientHeight * devicePixelRatio);
    canvas.classList.toggle("zoomed", this.zoom > 1);
    this.view = this.frame();
    scene.paint(canvas.getContext("2d"), this.view, this.inks, this.shown);
  }

  // frame works out the view, after bringing the zoom and the centre within bounds.
  frame() {
    const { width, height } = this.canvas;
    const { rows, cols } = this.scene.maze.layout;
    const margin = 8 * devicePixelRatio;
    const largest = 56 * devicePixelRatio;
    this.fit = clamp(Math.min((width - 2 * margin) / cols, (height - 2 * margin) / rows), 0.01, largest);
    this.zoom = clamp(this.zoom, 1, largest / this.fit);
    const exact = this.fit * this.zoom;
    const scale = exact < leastScaleForLines ? exact : Math.floor(exact); // Whole pixels keep walls even.

    const axis = (name, pixels, cells) => {
      const half = Math.min(cells, (pixels - 2 * margin) / scale) / 2;
      this.centre[name] = clamp(this.centre[name], half, cells - half);
      const origin = Math.round(pixels / 2 - this.centre[name] * scale);
      return [origin, Math.max(0, Math.floor(-origin / scale) - 1), Math.min(cells, Math.ceil((pixels - origin) / scale))];
    };
    const [x, left, right] = axis("x", width, cols);
    const [y, top, bottom] = axis("y", height, rows);
    return { scale, x, y, left, right, top, bottom };
  }

  zoomBy(factor) {
    this.zoom *= factor;
    this.draw();
  }

  // pan moves the view by CSS pixels.
  pan(right, down) {
    this.centre.x += (right * devicePixelRatio) / this.view.scale;
    this.centre.y += (down * devicePixelRatio) / this.view.scale;
    this.draw();
  }

  // closeUp centres on a cell, near enough to count its neighbours.
  closeUp(cell) {
    this.centre = { x: this.scene.col(cell) + 0.5, y: this.scene.row(cell) + 0.5 };
    this.zoom = Math.max(this.zoom, (24 * devicePixelRatio) / this.fit);
    this.draw();
    this.canvas.focus();
  }

  // follow draws the scene, having moved the view as little as keeps a cell well inside it.
  follow(cell) {
    const { width, height } = this.canvas;
    const near = (centre, at, pixels) => {
      const slack = (0.3 * pixels) / (this.view?.scale ?? 1);
      return clamp(centre, at - slack, at + slack);
    };
    this.centre = { x: near(this.centre.x, this.scene.col(cell), width), y: near(this.centre.y, this.scene.row(cell), height) };
    this.draw();
  }

  press(event) {
    const pan = { ArrowLeft: [-60, 0], ArrowRight: [60, 0], ArrowUp: [0, -60], ArrowDown: [0, 60] }[event.key];
    const factor = { "+": 2, "=": 2, "-": 1 / 2, 0: 0 }[event.key];
    if (event.ctrlKey || event.metaKey || event.altKey || (!pan && factor === undefined)) return;
    event.preventDefault();
    if (pan) this.pan(...pan);
    else this.zoomBy(factor);
  }

  grab(event) {
    this.canvas.setPointerCapture(event.pointerId);
    this.held = event;
  }

  drag(event) {
    if (!this.canvas.hasPointerCapture(event.pointerId) || event.pointerId !== this.held?.pointerId) return;
    this.pan(this.held.clientX - event.clientX, this.held.clientY - event.clientY);
    this.held = event;
  }
}
