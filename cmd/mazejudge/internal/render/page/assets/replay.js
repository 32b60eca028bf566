// Plays a walk on the stage.

// At normal speed a walk takes about this long, unless it would crawl.
const replaySeconds = 20;
const leastStepsPerSecond = 12;

class Replay {
  constructor(stage) {
    this.stage = stage;
    this.slider = byId("step");
    byId("play").addEventListener("click", () => (this.frame ? this.pause() : this.play()));
    this.slider.addEventListener("input", () => this.jump(this.slider.valueAsNumber));
  }

  // show takes a scene, or null. A walk begins whole, since that is its picture.
  show(scene) {
    this.pause();
    this.scene = scene;
    byId("replay").hidden = !scene?.walk;
    if (!scene?.walk) return;
    this.slider.max = scene.steps;
    this.report();
  }

  play() {
    const { scene } = this;
    const rate = Math.max(leastStepsPerSecond, scene.steps / replaySeconds);
    let position = scene.step === scene.steps ? 0 : scene.step;
    let before;
    const advance = (now) => {
      // Time spent in another tab does not count.
      position += (Math.min(now - (before ?? now), 250) / 1000) * rate * byId("speed").value;
      before = now;
      this.seek(Math.min(scene.steps, Math.floor(position)));
      if (scene.step < scene.steps) this.frame = requestAnimationFrame(advance);
      else this.pause();
    };
    byId("play").textContent = "Pause";
    this.frame = requestAnimationFrame(advance);
  }

  pause() {
    cancelAnimationFrame(this.frame);
    this.frame = 0;
    byId("play").textContent = "Play";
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
    byId("progress").textContent = text;
  }
}
