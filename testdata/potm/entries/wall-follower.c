/* Keeps its right hand on the wall, and rubs out each dead end as it backs out
 * of it. Always right, and seldom shortest. Written as in 1993: no includes,
 * implicit int, and parameters declared after the parentheses. */
char maze[75 * 76];
int step[4];

turn(at, facing)
{
    for (facing = (facing + 1) % 4; maze[at + step[facing]] == 'X'; )
        facing = (facing + 3) % 4;
    return facing;
}

main(argc, argv)
char **argv;
{
    int file, size, line, at, facing;

    file = open(argv[1], 2);
    size = read(file, maze, sizeof maze);
    for (line = 1; maze[line - 1] != '\n'; line++)
        ;
    step[0] = -line, step[1] = 1, step[2] = line, step[3] = -1;

    maze[1] = maze[at = 1 + line] = '*';
    for (facing = 2; at != size - 3; maze[at] = '*') {
        facing = turn(at, facing);
        if (maze[at + step[facing]] == '*')
            maze[at] = ' ';
        at += step[facing];
    }

    lseek(file, 0L, 0);
    write(file, maze, size);
}
