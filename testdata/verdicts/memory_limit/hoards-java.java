// expect: memory
class Hoard {
    public static void main(String[] args) {
        byte[][] kept = new byte[2000][];
        for (int i = 0; i < kept.length; i++) kept[i] = new byte[1 << 20];
    }
}
