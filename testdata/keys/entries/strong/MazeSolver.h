/*
 * A strong explorer, to measure your own against.
 *
 * It keeps a map, and walks by the shortest known way to one viewpoint after
 * another: a known cell beside a hidden one. Three ideas save it steps.
 *
 *  - To see a cell is enough. It never enters one that has nothing new to show.
 *  - It guesses where walls must be, along the border and at the posts of a
 *    lattice, and checks its guesses only when nothing else is left.
 *  - Of the near viewpoints it takes not the nearest but the best: one that shows
 *    much, and that would be costly to come back for.
 */
#include <stdlib.h>
#include "Maze.h"

/* The map has a margin, so that every cell's neighbours have neighbours. */
enum { SIDE = 500, MARGIN = 3, STRIDE = SIDE + 2 * MARGIN, CELLS = STRIDE * STRIDE };
enum { UNSEEN, WALL, FLOOR, PLAYER, KEY, EXIT }; /* What look returns, plus one. */

static const int step[4] = {-STRIDE, 1, STRIDE, -1};

static char map[CELLS];
static int here, exitCell;

/* ---- What has been seen, and what it suggests ---- */

/* What is known of the rows, or of the columns. */
struct axis {
    int first, last; /* The outermost lines with a cell seen. */
    struct line {
        int walls, open;
        int corridor; /* Two open cells lie side by side along it. */
    } lines[STRIDE];
};

static struct axis rows = {.first = STRIDE}, cols = {.first = STRIDE};
static int roomy;             /* Four open cells have been seen to form a square. */
static int guessing = 1;      /* Guesses are trusted at all. */
static int borderLength = 12; /* So many walls in an outermost line make it the border. */

static int isOpen(int cell) { return map[cell] > WALL; }

static void note(struct axis *axis, int i, int cell, int along)
{
    struct line *line = &axis->lines[i];

    if (i < axis->first)
        axis->first = i;
    if (i > axis->last)
        axis->last = i;
    line->walls += !isOpen(cell);
    line->open += isOpen(cell);
    line->corridor |= isOpen(cell) && (isOpen(cell - along) || isOpen(cell + along));
}

static void see(int cell)
{
    map[cell] = look(cell / STRIDE - MARGIN, cell % STRIDE - MARGIN) + 1;
    if (map[cell] == EXIT)
        exitCell = cell;
    note(&rows, cell / STRIDE, cell, 1);
    note(&cols, cell % STRIDE, cell, STRIDE);
    for (int d = 0; d < 4; d++) {
        int a = step[d], b = step[(d + 1) % 4];

        roomy |= isOpen(cell) && isOpen(cell + a) && isOpen(cell + b) && isOpen(cell + a + b);
    }
}

static void lookAround(void)
{
    map[here] = FLOOR;
    for (int d = 0; d < 4; d++)
        if (map[here + step[d]] == UNSEEN)
            see(here + step[d]);
}

static int isBorder(const struct axis *axis, int i)
{
    const struct line *line = &axis->lines[i < axis->first ? axis->first : i > axis->last ? axis->last : i];

    if (i == MARGIN)
        return !axis->lines[i].open;
    return (i <= axis->first || i >= axis->last) && !line->open && line->walls >= borderLength;
}

/* In a lattice, lines of corridors and lines of walls take turns. */
static int isWallLine(const struct axis *axis, int i)
{
    return !axis->lines[i].corridor && (axis->lines[i - 1].corridor || axis->lines[i + 1].corridor);
}

/* A hidden cell is one that is unseen and might be open. */
static int isHidden(int cell)
{
    int row = cell / STRIDE, col = cell % STRIDE;

    if (map[cell] != UNSEEN || row < MARGIN || col < MARGIN || row >= MARGIN + SIDE || col >= MARGIN + SIDE)
        return 0;
    if (!guessing)
        return 1;
    if (!roomy && isWallLine(&rows, row) && isWallLine(&cols, col))
        return 0;
    return !isBorder(&rows, row) && !isBorder(&cols, col);
}

static int hiddenAround(int cell)
{
    int count = 0;

    for (int d = 0; d < 4; d++)
        count += map[cell + step[d]] == UNSEEN && isHidden(cell + step[d]);
    return count;
}

/* ---- Breadth-first search over the known floor ---- */

struct search {
    int round, head, tail;
    int queue[CELLS], reachedIn[CELLS], cameFrom[CELLS], distance[CELLS];
};

static struct search fromPlayer, fromViewpoint;

static int mayLeave(void) { return exitCell && getCurrentKeys() == getTotalKeys(); }

static void beginSearch(struct search *s, int cell)
{
    s->head = s->tail = 0;
    s->queue[s->tail++] = cell;
    s->reachedIn[cell] = ++s->round;
    s->distance[cell] = 0;
}

/* Returns the next nearest cell, or 0 if there is none within reach. */
static int nextCell(struct search *s, int reach)
{
    int cell;

    if (s->head == s->tail || s->distance[s->queue[s->head]] > reach)
        return 0;
    cell = s->queue[s->head++];
    for (int d = 0; d < 4; d++) {
        int next = cell + step[d];

        if (map[next] > WALL && s->reachedIn[next] != s->round && (next != exitCell || mayLeave())) {
            s->reachedIn[next] = s->round;
            s->cameFrom[next] = cell;
            s->distance[next] = s->distance[cell] + 1;
            s->queue[s->tail++] = next;
        }
    }
    return cell;
}

/* ---- Choosing where to go ---- */

/* Merits, in hundredths of a step. */
enum {
    PER_STEP = -100,
    PER_KEY = 1000,
    PER_CELL_SHOWN = 125,
    PER_CELL_BEYOND = -20, /* Hidden cells with hidden neighbours will get another chance. */
    PER_STEP_OUTWARD = 14, /* A tour that ends in the middle ends near the exit. */
    PER_STEP_OF_ISOLATION = 50,
};

/* How much further than the nearest viewpoint a better one may be. */
enum { DETOUR = 4 };

/* Isolation is slow to measure, so a large maze does without it after so many steps. */
enum { CAREFUL_STEPS = 20000 };

/* Returns the mean distance from a viewpoint to its nearest fellows, in hundredths. */
static int isolation(int viewpoint)
{
    enum { FELLOWS = 20, REACH = 40 };
    int missing = FELLOWS, sum = 0, cell;

    beginSearch(&fromViewpoint, viewpoint);
    while (missing > 0 && (cell = nextCell(&fromViewpoint, REACH))) {
        if (hiddenAround(cell)) {
            sum += fromViewpoint.distance[cell];
            missing--;
        }
    }
    return 100 * (sum + missing * REACH) / FELLOWS;
}

static int merit(int cell)
{
    int outward = abs(cell / STRIDE - (MARGIN + rows.last) / 2) + abs(cell % STRIDE - (MARGIN + cols.last) / 2);
    int sum = PER_STEP * fromPlayer.distance[cell] + PER_KEY * (map[cell] == KEY) + PER_STEP_OUTWARD * outward;

    for (int d = 0; d < 4; d++)
        if (isHidden(cell + step[d]))
            sum += PER_CELL_SHOWN + PER_CELL_BEYOND * hiddenAround(cell + step[d]);
    if (roomy && getNumSteps() < CAREFUL_STEPS)
        sum += PER_STEP_OF_ISOLATION * isolation(cell) / 100;
    return sum;
}

/* Returns the cell to walk to next, or 0 if none seems worth it. */
static int chooseTarget(void)
{
    int best = 0, bestMerit = 0, reach = CELLS, leaving = mayLeave(), cell;

    beginSearch(&fromPlayer, here);
    while ((cell = nextCell(&fromPlayer, reach))) {
        if (cell == exitCell)
            return cell;
        if (!leaving && (map[cell] == KEY || hiddenAround(cell))) {
            int m = merit(cell);

            if (!best)
                reach = fromPlayer.distance[cell] + DETOUR;
            if (!best || m > bestMerit) {
                best = cell;
                bestMerit = m;
            }
        }
    }
    return best;
}

static void walkTo(int target)
{
    static int way[CELLS];
    int length = 0;

    for (int cell = target; cell != here; cell = fromPlayer.cameFrom[cell])
        way[length++] = cell;
    while (length > 0) {
        here = way[--length];
        move(here / STRIDE - MARGIN, here % STRIDE - MARGIN);
        lookAround();
    }
}

void solveMaze()
{
    int at[2];

    getCurrentPosition(at);
    here = (at[0] + MARGIN) * STRIDE + at[1] + MARGIN;
    see(here);
    lookAround();
    while (!isComplete()) {
        int target = chooseTarget();

        if (target)
            walkTo(target);
        else if (borderLength <= SIDE)
            borderLength *= 2; /* Most likely a long wall passed for the border. */
        else if (guessing)
            guessing = 0;
        else
            return;
    }
}
