# Output that does not hold the answer is cut, and is never a verdict.
head -c 3000000 /dev/zero
head -c 3000000 /dev/zero >&2
tr ' ' '*' <"$1" >answer && mv answer "$1"
