// What the viewer says of a run in words.

function headline({ verdict, fault, length, score }, maze) {
  const name = words(verdict).replace(/^./, (c) => c.toUpperCase());
  // A program that crashed has left a faulty answer too, but that is not why it failed.
  if (length === null) return fault && verdict === "wrong_answer" ? `${name}: ${contest.style.Faults?.[fault] ?? words(fault)}` : name;
  if (maze.solvable === false) return `${name}: the maze has no solution`;
  if (maze.solvable && score !== undefined) return `${name}, ${score > maze.figure * (1 + 1e-13) ? `${whole(score - maze.figure)} over the optimum` : "optimal"}`;
  if (score !== undefined) return `${name}, with a score of ${whole(score)}`;
  const excess = length - maze.best_known;
  if (excess === 0) return `${name}, ${maze.proven ? "optimal" : "as short as the best known"}`;
  return `${name}, ${whole(Math.abs(excess))} ${excess > 0 ? "over" : "under"} the ${maze.proven ? "optimum" : "best known"}`;
}

function factsOf(run, maze, game) {
  const { Length, Replayed } = contest.style;
  const best = (maze.solvable === false ? "no path" : whole(maze.figure)) + (Replayed ? ", knowing the map" : "");
  const ran = run.wall_ms > 0;
  return Object.entries({
    [Length]: run.length !== null && whole(run.score ?? run.length),
    "Best trip": run.best_trip && whole(run.best_trip),
    [contest.style.Scene === "mouse" ? "Optimal trip" : maze.proven ? "Optimum" : "Best known"]: !contest.opaque && best,
    "Lower bound": !contest.opaque && !maze.proven && whole(maze.lower_bound),
    "In all": run.distance && `${whole(run.distance)} cells and ${whole(run.turns)} turns`,
    "Reset penalty": game?.penalty && `${whole(game.penalty)} in all${game.bestPenalty ? `, ${whole(game.bestPenalty)} in the best trip` : ""}`,
    Maze: [!contest.opaque && `${maze.rows}×${maze.cols}`, maze.algorithm].filter(Boolean).join(", "),
    Time: ran && `${duration(run.cpu_ms)} CPU, ${duration(run.wall_ms)} clock`,
    Memory: ran && memory(run.memory_kib),
    Isolation: run.isolation,
  }).map(([name, value]) => value && [html("dt", {}, name), html("dd", {}, value)]);
}

// remarksOf points out what matters in the picture, or says why there is no picture.
function remarksOf(run, scene, pointAt) {
  if (contest.public || run.verdict === "compile_error") return [];
  if (contest.opaque && run.drawing !== false) return run.drawing && html("img", { src: run.drawing, alt: "The validator's picture of this run" });
  if (!scene || run.drawing === false) return leftOut(contest.style.Picture);
  if (!hasMarks(scene) || onlyLogsMatter(run, scene)) return html("p", {}, "This run left no path to draw.");
  return scene.remarks(pointAt);
}

function departureRemarks(scene, pointAt) {
  const place = (cell, step) => html("button", { type: "button", class: "plain link", click: () => pointAt(cell, step) },
    `line ${scene.row(cell) + 1}, column ${scene.col(cell) + 1}`);
  const { fault, departure, departureStep: step, goal } = scene;
  const route = `the ${bestName(scene.maze)} route`;
  return [
    scene.cut && html("p", { class: "notice warning" }, `The walk is cut: only its first ${whole(scene.steps)} steps were stored.`),
    fault && html("p", {}, "The fault is at ", place(fault, scene.steps), "."),
    departure && !step && html("p", {}, `The path leaves ${route} at `, place(departure), "."),
    step && html("p", {}, `Step ${whole(step)}, to `, place(departure, step), `, leaves ${route}, which heads for `,
      goal === scene.end ? "the exit" : ["the key at ", place(goal, step)], "."),
  ];
}

const leftOut = (what) => html("p", { class: "notice warning" },
  `This run's ${what} was left out, to keep the page small. The organiser can see it with `, html("code", {}, "mazejudge show"), ".");

// hasMarks says that a picture shows more than its maze. A fault on the start only means that nothing was marked.
const hasMarks = ({ hasPath, fault, start }) => hasPath || (fault > 0 && fault !== start);

// onlyLogsMatter says that a run failed before it did anything in the maze, so that its output should have the room.
function onlyLogsMatter(run, scene) {
  if (run.verdict === "compile_error") return true;
  const moved = scene?.walk ? scene.steps > 0 : scene && hasMarks(scene);
  return run.length === null && Boolean(run.logs) && run.drawing !== false && !moved;
}

// logsOf returns a run's output. If the run failed, the first part is open.
async function logsOf({ logs, verdict, length }, maze) {
  if (logs === false) return leftOut("output");
  const parts = [[verdict === "compile_error" ? "Compiler output" : "Error output", logs?.stderr], ["Output", logs?.stdout],
    ["For staff, the validator says", logs?.for_staff], ["Input", maze.input]];
  return Promise.all(parts.filter(([, packed]) => packed).map(async ([title, packed], i) =>
    html("details", i === 0 && length === null ? { open: "" } : {},
      html("summary", {}, title), html("pre", { tabindex: 0 }, printable(await unpackText(packed))))));
}
