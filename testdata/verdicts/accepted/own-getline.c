/* The textbook's getline, whose name stdio.h has since taken. */
#include <stdio.h>
char maze[6000];
getline(file, s) FILE *file; char *s; { return fgets(s, 100, file) ? strlen(s) : 0; }
main(argc, argv) char **argv;
{
    FILE *file = fopen(argv[1], "r+");
    int n, size = 0;
    while (n = getline(file, maze + size)) size += n;
    rewind(file);
    for (n = 0; n < size; n++) putc(maze[n] == ' ' ? '*' : maze[n], file);
    return;
}
