package homework;

import java.io.File;
import java.util.Scanner;

/** Right, among much else: it echoes the maze, traces its search and spaces its digits. */
public class MazeSolver {
    static char[][] maze;

    public static void main(String[] args) throws Exception {
        Scanner in = new Scanner(new File("in.txt"));
        maze = new char[in.nextInt()][];
        for (int i = 0; i < maze.length; i++) maze[i] = in.next().toCharArray();
        System.out.println(maze.length);
        print();
        for (int r = 0; r < maze.length; r++) {
            int c = new String(maze[r]).indexOf('0');
            if (c >= 0 && walk(r, c, new boolean[maze.length][maze.length])) break;
        }
        System.out.println("******** SOLVED ********");
        print();
    }

    static boolean walk(int r, int c, boolean[][] seen) {
        if (Math.min(r, c) < 0 || Math.max(r, c) >= maze.length || maze[r][c] == '3' || seen[r][c]) return false;
        System.out.println("Currently at " + r + "," + c);
        seen[r][c] = true;
        boolean found = maze[r][c] == '2'
                || walk(r + 1, c, seen) || walk(r, c + 1, seen) || walk(r - 1, c, seen) || walk(r, c - 1, seen);
        if (found) maze[r][c] = '0';
        return found;
    }

    static void print() {
        for (char[] row : maze) System.out.println(new String(row).replace("", " ").trim());
    }
}
