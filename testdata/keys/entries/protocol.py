#!/usr/bin/env python3
"""An explorer that plays over standard input and output.

The judge writes "ROW COL HELD TOTAL NORTH EAST SOUTH WEST", we answer with a
line of moves, and so on until it writes "done". This entry keeps a map and
walks to the nearest cell that it has not entered, sending each walk as one line.
"""

import sys
from collections import deque

WALL, FLOOR, EXIT = 0, 1, 4
STEPS = {"N": (-1, 0), "E": (0, 1), "S": (1, 0), "W": (0, -1)}


def neighbours(cell):
    """Yields (letter, neighbour), in the order of the judge's line."""
    for letter, (down, right) in STEPS.items():
        yield letter, (cell[0] + down, cell[1] + right)


def walk(seen, start, wanted, exit_open):
    """Returns the letters of a shortest known way to a wanted cell."""
    came_from = {start: None}
    queue = deque([start])
    while not wanted(cell := queue.popleft()):
        for letter, neighbour in neighbours(cell):
            content = seen.get(neighbour, WALL)
            passable = content != WALL and (content != EXIT or exit_open)
            if passable and neighbour not in came_from:
                came_from[neighbour] = letter, cell
                queue.append(neighbour)

    letters = []
    while cell != start:
        letter, cell = came_from[cell]
        letters.append(letter)
    return "".join(reversed(letters))


def main():
    seen = {}
    entered = set()
    exit_seen = False

    def is_exit(cell):
        return seen[cell] == EXIT

    def is_new(cell):
        return cell not in entered

    for line in sys.stdin:
        if line.strip() == "done":
            break
        row, col, held, total, *around = map(int, line.split())
        here = row, col
        seen[here] = FLOOR
        entered.add(here)
        for (_, neighbour), content in zip(neighbours(here), around):
            seen[neighbour] = content
        exit_seen = exit_seen or EXIT in around

        leaving = exit_seen and held == total
        # Without the flush the judge would never see the line, and both would wait.
        print(walk(seen, here, is_exit if leaving else is_new, leaving), flush=True)


if __name__ == "__main__":
    main()
