"""Keeps its left hand on the wall, until it is in the centre or back at the start.

An official maze is built so that this fails: the walls of its centre touch none
of those that lead from the start.
"""


def ask(command):
    print(command, flush=True)
    return input()


width, height = int(ask("mazeWidth")), int(ask("mazeHeight"))
x, y, east, north = 0, 0, 0, 1
while abs(2 * x + 1 - width) > 1 or abs(2 * y + 1 - height) > 1:
    if ask("wallLeft") == "false":
        ask("turnLeft")
        east, north = -north, east
    while ask("wallFront") == "true":
        ask("turnRight")
        east, north = north, -east
    ask("moveForward")
    x, y = x + east, y + north
    if (x, y) == (0, 0):
        break
