# expect: on the clock
sleep 20
