# expect: files and output
head -c 200000000 /dev/zero >"$1"
