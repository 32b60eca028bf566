use strict;
open my $file, '+<', $ARGV[0] or die $!;
my $maze = do { local $/; <$file> };
my $line = index($maze, "\n") + 1;
my %from = (1 => 0);
my @queue = (1);
while (my $at = shift @queue) {
    for my $next (grep { $_ > 0 && $_ < length $maze } $at - $line, $at + 1, $at + $line, $at - 1) {
        next if substr($maze, $next, 1) ne ' ' || exists $from{$next};
        $from{$next} = $at;
        push @queue, $next;
    }
}
for (my $at = length($maze) - 3; $at; $at = $from{$at}) { substr($maze, $at, 1) = '*' }
seek $file, 0, 0;
print $file $maze;
