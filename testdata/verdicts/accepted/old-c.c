/* Keeps a FILE pointer in an int, uses a later keyword as a name, and returns garbage. */
int inline;
main(argc, argv) char **argv;
{
    int file = fopen(argv[1], "r+"), c, i;
    char *maze = malloc(6000);
    while ((c = fgetc(file)) >= 0) maze[inline++] = c == ' ' ? '*' : c;
    rewind(file);
    for (i = 0; i < inline; i++) fputc(maze[i], file);
    return 77;
}
