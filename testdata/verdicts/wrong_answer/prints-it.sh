# expect: what is printed does not count
tr ' ' '*' <"$1"
