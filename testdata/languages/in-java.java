import java.nio.file.*;
import java.util.*;

public class Solver {
    public static void main(String[] args) throws Exception {
        Path path = Paths.get(args[0]);
        byte[] maze = Files.readAllBytes(path);
        int line = new String(maze).indexOf('\n') + 1;
        int[] from = new int[maze.length];
        Deque<Integer> queue = new ArrayDeque<>(Collections.singleton(1));
        while (!queue.isEmpty()) {
            int at = queue.remove();
            for (int next : new int[] {at - line, at + 1, at + line, at - 1}) {
                if (next > 1 && next < maze.length && maze[next] == ' ' && from[next] == 0) {
                    from[next] = at;
                    queue.add(next);
                }
            }
        }
        for (int at = maze.length - 3; at > 0; at = from[at]) maze[at] = '*';
        Files.write(path, maze);
    }
}
