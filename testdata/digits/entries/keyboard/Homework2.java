import java.io.File;
import java.util.Scanner;

/** A typical mistake: it asks for the file's name. */
public class Homework2 {
    public static void main(String[] args) throws Exception {
        System.out.print("Which maze? ");
        Scanner in = new Scanner(new File(new Scanner(System.in).nextLine()));
        System.out.println(in.nextInt());
    }
}
