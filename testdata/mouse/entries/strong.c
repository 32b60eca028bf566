/*
 * A strong mouse, to measure your own against.
 *
 * It plans in half steps with the contest's own costs, so it runs diagonals and
 * long straights whenever they are cheaper. Three ideas keep its score low.
 *
 *  - Looking is free and reaches any distance, so at each stop it looks along all
 *    eight lines as far as the first wall.
 *  - After its first trip it goes to look only at the unseen edges of the most
 *    promising trip, until none promises to beat the best that it knows.
 *  - Exploring costs a tenth of its price. It stops early if the detour to the
 *    next viewpoint costs more than that trip would gain.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A point is the middle of a cell, an edge or a post. A pose is 8 * point + heading. */
enum { STRIDE = 2 * 64 + 1, POINTS = STRIDE * STRIDE, POSES = 8 * POINTS, START = STRIDE + 1 };
enum { BLOCKED, UNSEEN, OPEN };

/* Costs are in quarters of a point. */
enum { TURN = 4, NEVER = 1 << 20 };

/* What a plan adds for each unseen edge that it crosses, since a wall may stand there. */
enum { HOPEFUL = 0, WARY = 3, SEEN_ONLY = NEVER };

static const int step[8] = {STRIDE, STRIDE + 1, 1, 1 - STRIDE, -STRIDE, -STRIDE - 1, -1, STRIDE - 1};

static int width, height, here = START, facing;
static char map[POINTS], isGoal[POINTS], isStart[POINTS];

static const char *ask(const char *command, int n) {
    static char reply[32];
    if (n) printf("%s %d\n", command, n);
    else puts(command);
    fflush(stdout);
    if (!fgets(reply, sizeof reply, stdin)) exit(0);
    return reply;
}

/* ---- The map ---- */

static void startMap(void) {
    for (int y = 1; y < 2 * height; y++) {
        for (int x = 1; x < 2 * width; x++) {
            map[y * STRIDE + x] = x % 2 + y % 2; /* A post is blocked, an edge unseen, a middle open. */
            /* An edge belongs to the cell north or east of it. */
            isGoal[y * STRIDE + x] = abs((x | 1) - width) <= 1 && abs((y | 1) - height) <= 1;
        }
    }
    isStart[START] = 1;
}

static void look(void) {
    static const char *const sensors[8] = {"wallFront", "wallFrontRight", "wallRight", "wallBackRight",
                                           "wallBack",  "wallBackLeft",   "wallLeft",  "wallFrontLeft"};
    for (int side = 0; side < 8; side++) {
        int along = step[(facing + side) % 8];
        for (int n = 1, p = here + along; map[p] != BLOCKED; n++, p += along) {
            if (map[p] == OPEN) continue;
            map[p] = strcmp(ask(sensors[side], n), "true\n") == 0 ? BLOCKED : OPEN;
            if (map[p] == OPEN) continue;
            printf("setWall %d %d %c\n", p % STRIDE / 2, p / STRIDE / 2, p % STRIDE % 2 ? 's' : 'w');
            break;
        }
    }
}

/* ---- Planning, by Dijkstra's algorithm over poses ---- */

struct plan {
    int cost, length;
    int poses[POINTS]; /* After each movement, last first; then the first pose. */
};

static int cost[POSES], from[POSES];
static struct { int pose, next; } queue[16 * POSES]; /* A linked list for each cost. */
static int first[NEVER], queued, highest;

static void offer(int pose, int before, int price) {
    if (price >= cost[pose] || queued + 1 == 16 * POSES) return;
    cost[pose] = price, from[pose] = before;
    queue[++queued].pose = pose, queue[queued].next = first[price], first[price] = queued;
    if (price > highest) highest = price;
}

static void expand(int pose, int doubt) {
    int point = pose / 8, heading = pose % 8;
    for (int turn = -2; turn <= 2; turn++) offer(8 * point + (heading + turn + 8) % 8, pose, cost[pose] + TURN);
    for (int n = 1, p = point + step[heading], risk = 0; map[p] != BLOCKED; n++, p += step[heading]) {
        if (map[p] == UNSEEN) risk += doubt;
        if (risk >= NEVER) return;
        offer(8 * p + heading, pose, cost[pose] + risk + (n < 4 ? 2 * n : n + 4));
    }
}

/* plan finds the cheapest way to a target, adding doubt for each unseen edge.
 * A heading of -1 is any. The result lasts until the next call. */
static const struct plan *plan(int point, int heading, const char *target, int doubt) {
    static struct plan best;
    for (int y = 0; y <= 2 * height; y++)
        for (int i = 0; i < 8 * (2 * width + 1); i++) cost[8 * STRIDE * y + i] = NEVER;
    memset(first, 0, (highest + 1) * sizeof *first);
    queued = highest = 0;
    for (int h = 0; h < 8; h++)
        if (heading < 0 || h == heading) offer(8 * point + h, -1, 0);

    best.cost = NEVER, best.length = 0;
    for (int price = 0; price <= highest; price++) {
        for (int i = first[price]; i; i = queue[i].next) {
            int pose = queue[i].pose;
            if (cost[pose] < price) continue;
            if (target[pose / 8]) {
                for (best.cost = price; pose >= 0; pose = from[pose]) best.poses[best.length++] = pose;
                return &best;
            }
            expand(pose, doubt);
        }
    }
    return &best;
}

/* ---- Driving ---- */

static void face(int heading) {
    for (int turn; (turn = (heading - facing + 8) % 8) != 0;) {
        int eighths = turn == 1 ? 1 : turn == 7 ? 7 : turn <= 4 ? 2 : 6;
        ask(eighths == 1 ? "turnRight45" : eighths == 7 ? "turnLeft45" : eighths == 2 ? "turnRight" : "turnLeft", 0);
        facing = (facing + eighths) % 8;
    }
}

/* advance makes the first move of a plan from here. All its line has been seen. */
static void advance(const struct plan *p) {
    int i = p->length - 1;
    while (i > 0 && p->poses[i] / 8 == here) i--;
    face(p->poses[i] % 8);
    ask("moveForwardHalf", (p->poses[i] / 8 - here) / step[facing]);
    here = p->poses[i] / 8;
    look();
}

static void travel(const char *target, int doubt) {
    while (!target[here]) {
        const struct plan *p = plan(here, here == START && doubt == SEEN_ONLY ? -1 : facing, target, doubt);
        if (p->cost == NEVER) exit(0);
        advance(p);
    }
}

/* ---- Exploring ---- */

/* markViewpoints marks the points in line with an unseen edge of a trip. */
static void markViewpoints(const struct plan *trip, char *viewpoints) {
    memset(viewpoints, 0, POINTS);
    for (int i = 0; i + 1 < trip->length; i++) {
        for (int p = trip->poses[i] / 8; p != trip->poses[i + 1] / 8; p -= step[trip->poses[i] % 8]) {
            for (int h = 0; h < 8 && map[p] == UNSEEN; h++)
                for (int q = p + step[h]; map[q] == OPEN; q += step[h]) viewpoints[q] = 1;
        }
    }
}

/* exploreOnce makes one move toward a viewpoint, and reports whether that was worth it. */
static int exploreOnce(void) {
    static char viewpoints[POINTS];
    int known = plan(START, -1, isGoal, SEEN_ONLY)->cost;
    const struct plan *p = plan(START, -1, isGoal, WARY);
    int gap = known - p->cost;
    if (gap <= 0) return 0;
    markViewpoints(p, viewpoints);

    p = plan(here, facing, viewpoints, HOPEFUL);
    int detour = p->cost, view = p->poses[0];
    detour += plan(view / 8, view % 8, isStart, HOPEFUL)->cost;
    detour -= plan(here, facing, isStart, HOPEFUL)->cost;
    if (0.1 * detour > gap) return 0;
    advance(plan(here, facing, viewpoints, HOPEFUL));
    return 1;
}

int main(void) {
    width = atoi(ask("mazeWidth", 0));
    height = atoi(ask("mazeHeight", 0));
    startMap();
    look();
    travel(isGoal, HOPEFUL);
    while (exploreOnce()) continue;

    /* The first trip may already be so good that another does not pay. */
    double best = atof(ask("getStat best-run-turns", 0));
    best += atof(ask("getStat best-run-effective-distance", 0));
    int trip = plan(START, -1, isGoal, SEEN_ONLY)->cost, back = plan(here, facing, isStart, SEEN_ONLY)->cost;
    if ((trip + 0.1 * (trip + back)) / 4 >= best) return 0;
    travel(isStart, HOPEFUL);
    travel(isGoal, SEEN_ONLY);
    return 0;
}
