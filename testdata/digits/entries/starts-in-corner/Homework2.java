import java.io.File;
import java.util.Scanner;

/** A typical mistake: it takes the top left corner for the start, and goes only right and down. */
public class Homework2 {
    static char[][] maze;

    public static void main(String[] args) throws Exception {
        Scanner in = new Scanner(new File("in.txt"));
        maze = new char[in.nextInt()][];
        for (int i = 0; i < maze.length; i++) maze[i] = in.next().toCharArray();
        for (char[] row : maze) System.out.println(row);
        if (maze[0][0] == '0' && walk(0, 0)) {
            System.out.println("Solution:");
            for (char[] row : maze) System.out.println(row);
        }
    }

    static boolean walk(int r, int c) {
        if (Math.max(r, c) >= maze.length || maze[r][c] == '3') return false;
        boolean found = maze[r][c] == '2' || walk(r, c + 1) || walk(r + 1, c);
        if (found) maze[r][c] = '0';
        return found;
    }
}
