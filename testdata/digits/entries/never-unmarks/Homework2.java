import java.io.File;
import java.util.Scanner;

/** A typical mistake: it marks every cell that it tries, and leaves the dead ends marked. */
public class Homework2 {
    static char[][] maze;

    public static void main(String[] args) throws Exception {
        Scanner in = new Scanner(new File("in.txt"));
        maze = new char[in.nextInt()][];
        for (int i = 0; i < maze.length; i++) maze[i] = in.next().toCharArray();
        int start = 0;
        while (maze[start / maze.length][start % maze.length] != '0') start++;
        maze[start / maze.length][start % maze.length] = '1';
        walk(start / maze.length, start % maze.length);
        for (char[] row : maze) System.out.println(row);
    }

    static boolean walk(int r, int c) {
        if (Math.min(r, c) < 0 || Math.max(r, c) >= maze.length || maze[r][c] == '3' || maze[r][c] == '0') return false;
        boolean atEnd = maze[r][c] == '2';
        maze[r][c] = '0';
        return atEnd || walk(r + 1, c) || walk(r, c + 1) || walk(r - 1, c) || walk(r, c - 1);
    }
}
