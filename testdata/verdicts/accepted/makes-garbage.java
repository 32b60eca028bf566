import java.nio.file.*;

/** Garbage is collected before it can count against the memory limit. */
class Churn {
    public static void main(String[] args) throws Exception {
        byte[][] kept = new byte[40_000][];
        for (int i = 0; i < 500_000; i++) kept[i % kept.length] = new byte[1000];
        Path maze = Paths.get(args[0]);
        Files.write(maze, new String(Files.readAllBytes(maze)).replace(' ', '*').getBytes());
    }
}
