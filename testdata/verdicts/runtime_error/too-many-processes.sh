# expect: processes
i=0
while [ $((i += 1)) -le 100 ]; do sleep 5 & done
wait
