# expect: wall
s/[ X]/*/g
