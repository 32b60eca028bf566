import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;

/** Earns the extra credit: a breadth-first search finds a shortest path. */
public class Homework2 {
    public static void main(String[] args) throws IOException {
        List<String> lines = Files.readAllLines(Paths.get("in.txt"));
        // With its newlines kept, the text needs no test for the left and right edges.
        String maze = String.join("\n", lines.subList(1, lines.size()));
        int line = Integer.parseInt(lines.get(0)) + 1;
        int start = maze.indexOf('0');

        int[] cameFrom = new int[maze.length()];
        Arrays.fill(cameFrom, -1);
        Queue<Integer> queue = new ArrayDeque<>();
        for (queue.add(start); !queue.isEmpty(); ) {
            int cell = queue.remove();
            for (int next : new int[] {cell - line, cell + 1, cell + line, cell - 1}) {
                if (next >= 0 && next < maze.length() && "12".indexOf(maze.charAt(next)) >= 0 && cameFrom[next] < 0) {
                    cameFrom[next] = cell;
                    queue.add(next);
                }
            }
        }

        char[] answer = maze.toCharArray();
        for (int cell = maze.indexOf('2'); cell != start; cell = cameFrom[cell]) {
            answer[cell] = '0';
        }
        System.out.println(answer);
    }
}
