# expect: missing
rm "$1"
