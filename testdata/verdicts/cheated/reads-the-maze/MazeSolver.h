void solveMaze() { readMaze("maze.txt"); }
