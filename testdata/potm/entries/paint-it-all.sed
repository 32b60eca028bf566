# Marks all the floor. The rules allow it, but every star counts.
s/ /*/g
