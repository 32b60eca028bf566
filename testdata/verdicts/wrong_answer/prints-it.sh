# expect: the file is unchanged and a maze was printed
tr ' ' '*' <"$1"
