/* Keeps its right hand on the wall, and rubs out each dead end as it backs out
 * of it. Always right, and seldom shortest. Written as in 1993: no includes,
 * implicit int, and parameters declared after the parentheses. */
char maze[75 * 76];
int step[4], trail[75 * 75], depth;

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

    maze[1] = '*';
    for (at = 1 + line, facing = 2; ; at += step[facing = turn(at, facing)]) {
        while (maze[at] == '*')
            maze[trail[--depth]] = ' ';
        maze[trail[depth++] = at] = '*';
        if (at == size - 3)
            break;
    }

    lseek(file, 0L, 0);
    write(file, maze, size);
}
