// Plays a walk on the stage.

// The speeds, in steps a second.
const speeds = [1, 4, 12, 30, 100, 300, 1000, 3000, 10000, 30000];

// Until the reader chooses a speed, a walk takes at most about this long, and does not crawl.
const replaySeconds = 30;
const leastDefaultSpeed = 12;

class Replay {
  constructor(stage) {
    this.stage = stage;
    this.byId = stage.byId;
    this.slider = this.byId("step");
    this.byId("play").addEventListener("click", () => (this.frame ? this.pause() : this.play()));
    this.slider.addEventListener("input", () => this.jump(this.slider.valueAsNumber));
    this.byId("step-back").addEventListener("click", () => this.jump(Math.max(0, this.scene.step - 1)));
    this.byId("step-forward").addEventListener("click", () => this.jump(Math.min(this.scene.steps, this.scene.step + 1)));
    this.speed = fill(this.byId("speed"), { change: () => (this.speedChosen = true) },
      speeds.map((value) => html("option", { value }, `${whole(value)} ${value === 1 ? "step" : "steps"}/s`)));
  }

  // show takes a scene, or null. A walk begins whole, since that is its picture.
  show(scene) {
    this.pause();
    this.scene = scene;
    this.byId("replay").hidden = !scene?.walk;
    if (!scene?.walk) return;
    this.slider.max = scene.steps;
    const wanted = clamp(scene.steps / replaySeconds, leastDefaultSpeed, speeds.at(-1));
    if (!this.speedChosen) this.speed.value = speeds.find((speed) => speed >= wanted);
    this.report();
  }

  play() {
    const { scene } = this;
    let position = scene.step === scene.steps ? 0 : scene.step;
    let before;
    const advance = (now) => {
      // Time spent in another tab does not count.
      position += (Math.min(now - (before ?? now), 250) / 1000) * this.speed.value;
      before = now;
      this.seek(Math.min(scene.steps, Math.floor(position)));
      if (scene.step < scene.steps) this.frame = requestAnimationFrame(advance);
      else this.pause();
    };
    this.byId("play").textContent = "Pause";
    this.frame = requestAnimationFrame(advance);
  }

  pause() {
    cancelAnimationFrame(this.frame);
    this.frame = 0;
    this.byId("play").textContent = "Play";
  }

  jump(step) {
    this.pause();
    this.seek(step);
  }

  seek(step) {
    if (step === this.scene.step) return;
    this.scene.seek(step);
    this.report();
    this.stage.follow(this.scene.player);
  }

  report() {
    const text = this.scene.progress().filter(Boolean).join(" · ");
    this.slider.value = this.scene.step;
    this.slider.setAttribute("aria-valuetext", text);
    this.byId("progress").textContent = text;
    this.byId("step-back").setAttribute("aria-disabled", this.scene.step === 0);
    this.byId("step-forward").setAttribute("aria-disabled", this.scene.step === this.scene.steps);
  }
}
