# expect: link
tr ' ' '*' <"$1" >answer && ln -sf answer "$1"
