import java.nio.file.*;

class Deep {
    static int descend(int depth) { return depth == 0 ? 0 : descend(depth - 1) + 1; }

    public static void main(String[] args) throws Exception {
        descend(250_000);
        Path maze = Paths.get(args[0]);
        Files.write(maze, new String(Files.readAllBytes(maze)).replace(' ', '*').getBytes());
    }
}
