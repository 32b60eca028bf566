/*
 * The classic flood fill. It goes to the centre, back, and to the centre again,
 * a cell at a time. At each cell it notes the walls, works out every cell's
 * distance from its target as if unseen walls were absent, and steps downhill.
 * It draws the walls and the distances, so that a replay shows what it believed.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST = 64, FAR = MOST * MOST };

/* Directions are numbered clockwise from north. */
static const int dx[4] = {0, 1, 0, -1}, dy[4] = {1, 0, -1, 0};

static int width, height, x, y, facing;
static char wall[MOST][MOST][4];
static int distance[MOST][MOST], shown[MOST][MOST];

static const char *ask(const char *command) {
    static char reply[32];
    puts(command);
    fflush(stdout);
    if (!fgets(reply, sizeof reply, stdin)) exit(0);
    return reply;
}

static int inside(int cx, int cy) { return cx >= 0 && cx < width && cy >= 0 && cy < height; }

static int isOpen(int cx, int cy, int d) { return !wall[cx][cy][d] && inside(cx + dx[d], cy + dy[d]); }

static void sense(const char *command, int turns) {
    int d = (facing + turns) % 4;
    if (strcmp(ask(command), "true\n") != 0 || wall[x][y][d]) return;
    wall[x][y][d] = 1;
    if (inside(x + dx[d], y + dy[d])) wall[x + dx[d]][y + dy[d]][(d + 2) % 4] = 1;
    printf("setWall %d %d %c\n", x, y, "nesw"[d]);
}

static void flood(int toCentre) {
    static int queue[MOST * MOST][2];
    int count = 0;
    for (int cx = 0; cx < width; cx++) {
        for (int cy = 0; cy < height; cy++) {
            int central = abs(2 * cx + 1 - width) <= 1 && abs(2 * cy + 1 - height) <= 1;
            distance[cx][cy] = FAR;
            if (toCentre ? central : cx + cy == 0) {
                distance[cx][cy] = 0;
                queue[count][0] = cx, queue[count++][1] = cy;
            }
        }
    }
    for (int i = 0; i < count; i++) {
        int cx = queue[i][0], cy = queue[i][1];
        for (int d = 0; d < 4; d++) {
            if (!isOpen(cx, cy, d) || distance[cx + dx[d]][cy + dy[d]] != FAR) continue;
            distance[cx + dx[d]][cy + dy[d]] = distance[cx][cy] + 1;
            queue[count][0] = cx + dx[d], queue[count++][1] = cy + dy[d];
        }
    }
}

static void showDistances(void) {
    for (int cx = 0; cx < width; cx++) {
        for (int cy = 0; cy < height; cy++) {
            if (shown[cx][cy] == distance[cx][cy] + 1) continue;
            shown[cx][cy] = distance[cx][cy] + 1;
            if (distance[cx][cy] == FAR) printf("clearText %d %d\n", cx, cy);
            else printf("setText %d %d %d\n", cx, cy, distance[cx][cy]);
        }
    }
}

/* stepDownhill prefers going straight on, and turning back least. */
static void stepDownhill(void) {
    static const int preferred[4] = {0, 1, 3, 2};
    for (int i = 0; i < 4; i++) {
        int turns = preferred[i], d = (facing + turns) % 4;
        if (!isOpen(x, y, d) || distance[x + dx[d]][y + dy[d]] >= distance[x][y]) continue;
        if (turns == 3) ask("turnLeft");
        else while (turns--) ask("turnRight");
        ask("moveForward");
        facing = d, x += dx[d], y += dy[d];
        return;
    }
    fputs("Walls cut off the target.\n", stderr);
    exit(0);
}

static void travel(int toCentre, char colour) {
    for (;;) {
        sense("wallFront", 0);
        sense("wallRight", 1);
        sense("wallLeft", 3);
        flood(toCentre);
        showDistances();
        printf("setColor %d %d %c\n", x, y, colour);
        if (distance[x][y] == 0) return;
        stepDownhill();
    }
}

int main(void) {
    width = atoi(ask("mazeWidth"));
    height = atoi(ask("mazeHeight"));
    travel(1, 'c');
    travel(0, 'y');
    travel(1, 'g');
    return 0;
}
