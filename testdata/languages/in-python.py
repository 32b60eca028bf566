import sys
from pathlib import Path

path = Path(sys.argv[1])
maze = list(path.read_text())
line = maze.index("\n") + 1
came_from, queue = {1: 0}, [1]
for at in queue:
    for step in at - line, at + 1, at + line, at - 1:
        if 0 < step < len(maze) and maze[step] == " " and step not in came_from:
            came_from[step] = at
            queue.append(step)
at = len(maze) - 3
while at:
    maze[at], at = "*", came_from[at]
path.write_text("".join(maze))
