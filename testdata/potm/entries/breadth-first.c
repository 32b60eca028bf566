/* Optimal: a breadth-first search over the file's own bytes.
 *
 * The maze is searched just as it was read. A row's newline is as good as a
 * wall, and a step up or down is a jump of one line's length. */
#include <stdio.h>
#include <string.h>

#define MAX (75 * 76)

static char maze[MAX + 1];
static int came_from[MAX]; /* 0 until a cell is reached; cell 0 is a wall */
static int queue[MAX];

int main(int argc, char **argv)
{
    FILE *file = argc == 2 ? fopen(argv[1], "r+") : NULL;
    if (!file)
        return 1;
    int size = fread(maze, 1, MAX, file);
    int line = strchr(maze, '\n') - maze + 1;
    int start = 1, finish = size - 3;
    int steps[] = {-line, 1, line, -1};

    int head = 0, tail = 0;
    queue[tail++] = came_from[start] = start;
    while (head < tail && !came_from[finish]) {
        int cell = queue[head++];
        for (int i = 0; i < 4; i++) {
            int next = cell + steps[i];
            if (next > 0 && next < size && maze[next] == ' ' && !came_from[next]) {
                came_from[next] = cell;
                queue[tail++] = next;
            }
        }
    }

    for (int cell = finish; maze[cell] != '*'; cell = came_from[cell])
        maze[cell] = '*';
    rewind(file);
    fwrite(maze, 1, size, file);
    return fclose(file);
}
