# Marks all the floor, which is no path.
tail -n +2 in.txt | tr 12 00
