# Optimal: floods the maze from the finish, then walks downhill from the start.
{ for (c = 1; c <= length($0); c++) cell[NR, c] = substr($0, c, 1); cols = length($0) }

function reach(r, c, from) {
    if (cell[r, c] == " " && !((r, c) in toward)) {
        toward[r, c] = from
        queue[++tail] = r SUBSEP c
    }
}

END {
    reach(NR, cols - 1, "")
    while (head < tail) {
        split(here = queue[++head], at, SUBSEP)
        reach(at[1] - 1, at[2], here); reach(at[1] + 1, at[2], here)
        reach(at[1], at[2] - 1, here); reach(at[1], at[2] + 1, here)
    }
    for (here = 1 SUBSEP 2; here != ""; here = toward[here]) cell[here] = "*"
    for (r = 1; r <= NR; r++) {
        line = ""
        for (c = 1; c <= cols; c++) line = line cell[r, c]
        print line > FILENAME
    }
}
