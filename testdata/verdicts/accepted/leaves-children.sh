sleep 20 &
sleep 20 &
tr ' ' '*' <"$1" >answer && mv answer "$1"
