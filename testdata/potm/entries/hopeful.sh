# Marks the floor in the first and the last open column, and hopes that they meet.
sed -e 's/^X /X*/' -e 's/ X$/*X/' "$1" >answer && mv answer "$1"
