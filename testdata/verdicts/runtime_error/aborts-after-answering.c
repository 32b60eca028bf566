/* expect: SIGABRT */
#include <stdio.h>
#include <stdlib.h>
int main(int argc, char **argv)
{
    static char maze[6000];
    FILE *file = fopen(argv[1], "r+");
    int size = fread(maze, 1, sizeof maze, file);
    rewind(file);
    for (int i = 0; i < size; i++) putc(maze[i] == ' ' ? '*' : maze[i], file);
    fclose(file);
    abort();
}
