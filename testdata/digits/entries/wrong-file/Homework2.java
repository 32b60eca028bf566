import java.io.File;
import java.util.Scanner;

/** A typical mistake: it opens the maze where it lay on its author's computer. */
public class Homework2 {
    public static void main(String[] args) throws Exception {
        Scanner in = new Scanner(new File("C:\\homework\\maze.txt"));
        System.out.println(in.nextInt());
    }
}
