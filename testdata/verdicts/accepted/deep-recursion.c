#include <stdio.h>
static char maze[6000];
static int descend(int depth) { volatile char frame[100] = {1}; return depth ? descend(depth - 1) + frame[0] : 0; }
int main(int argc, char **argv)
{
    FILE *file = fopen(argv[1], "r+");
    int size = fread(maze, 1, sizeof maze, file);
    if (descend(250000) != 250000) return 1;
    rewind(file);
    for (int i = 0; i < size; i++) putc(maze[i] == ' ' ? '*' : maze[i], file);
}
