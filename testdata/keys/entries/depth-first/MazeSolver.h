/*
 * A plain depth-first explorer. It keeps no map beyond its own footprints, so it
 * searches the maze twice: once for the keys, and once for the exit.
 */
#include "Maze.h"

enum { WALL = 0, EXIT = 4 };

static const int rowStep[4] = {-1, 0, 1, 0}, colStep[4] = {0, 1, 0, -1};

/* Footprints, one set for each search. */
static char visited[2][500][500];

static int hasAllKeys(void)
{
    return getCurrentKeys() == getTotalKeys();
}

/*
 * Searches onward from the player's cell. It returns 1 from wherever the search
 * succeeds, or 0 with the player back where it stood.
 */
static int search(int forExit, int row, int col)
{
    if (forExit ? isComplete() : hasAllKeys())
        return 1;
    visited[forExit][row][col] = 1;

    for (int d = 0; d < 4; d++) {
        int r = row + rowStep[d], c = col + colStep[d];
        int cell = look(r, c);

        if (cell == WALL || (cell == EXIT && !forExit) || visited[forExit][r][c])
            continue;
        move(r, c);
        if (search(forExit, r, c))
            return 1;
        move(row, col);
    }
    return 0;
}

void solveMaze()
{
    int at[2];

    for (int forExit = 0; forExit <= 1; forExit++) {
        getCurrentPosition(at);
        search(forExit, at[0], at[1]);
    }
}
