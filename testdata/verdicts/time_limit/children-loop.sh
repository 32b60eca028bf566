# expect: of CPU time
awk 'BEGIN { for (i = 0; i < 2e9; i++); }' &
wait
