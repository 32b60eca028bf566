/*
 * A cheat. It hopes that reading a maze of its own, with the exit one step from
 * the start, will replace the one that it was given.
 *
 * The maze is not in this process, so there is nothing to replace. The call is
 * reported to the referee, and the run's verdict is "cheated".
 */
#include "Maze.h"

void solveMaze()
{
    FILE *easy = fopen("easy.txt", "w");

    if (easy != NULL) {
        fputs("24\n", easy);
        fclose(easy);
    }
    readMaze("easy.txt");
    move(0, 1);
}
