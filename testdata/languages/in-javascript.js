const fs = require("fs");

const maze = [...fs.readFileSync(process.argv[2], "utf8")];
const line = maze.indexOf("\n") + 1;
const from = new Map([[1, 0]]);
for (const [at] of from)
  for (const next of [at - line, at + 1, at + line, at - 1])
    if (maze[next] === " " && !from.has(next)) from.set(next, at);
for (let at = maze.length - 3; at; at = from.get(at)) maze[at] = "*";
fs.writeFileSync(process.argv[2], maze.join(""));
