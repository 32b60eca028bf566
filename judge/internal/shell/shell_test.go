package shell

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

func TestTools(t *testing.T) {
	for command, want := range map[string]string{
		"A=1 cc -o {program} {sources} && ./a.out": "cc",
		`tr " " "$(cat {main})" <{maze} | sort`:    "tr cat sort",
		"cd x; exec /opt/bin/run 'a; b' # c; d":    "/opt/bin/run",
		"f() { awk '{x}'; }; if f; then make; fi":  "awk make",
		"{program} | bin/solver | $X | {entry}/y":  "",
	} {
		if got := strings.Join(Tools(command), " "); got != want {
			t.Errorf("%s: got %q, want %q", command, got, want)
		}
	}
}

func TestPlaceholders(t *testing.T) {
	got, err := Placeholders(`awk '{print}' ${HOME} "{entry}/x" <{maze}`)
	if err != nil || !slices.Equal(got, []string{"{entry}", "{maze}"}) {
		t.Errorf("got %q, %v", got, err)
	}
	if _, err := Placeholders(`echo "open`); err == nil {
		t.Error("an open quote is accepted")
	}
}

func TestOnlyPlainCommandsStartWithoutAShell(t *testing.T) {
	values := Values{"{main}": {"a b;"}, "{maze}": nil}
	if got := values.Argv("run -x={main} {main} {maze} {other}"); !slices.Equal(got, []string{"run", "-x=a b;", "a b;", "{other}"}) {
		t.Errorf("got %q", got)
	}
	for _, command := range []string{"a | b", "a; b", "a >b", "A=1 a", "A=1", "a *", "a $B", "a 'b'", "! a", "a &", "exit 7", "a (", ""} {
		if got := values.Argv(command); got != nil {
			t.Errorf("%q starts as %q", command, got)
		}
	}
}

func TestAValueStaysTextInAnyQuotes(t *testing.T) {
	for _, value := range []string{"a  b", "'; echo x; '", `"; echo x; "`, "$(echo x)", "`echo x`", `\`, "*", "{main}", "a\nb"} {
		for command, want := range map[string]string{
			`printf %s {main}`:                value,
			`printf %s "<{main}>"`:            "<" + value + ">",
			`printf %s '<{main}>'`:            "<" + value + ">",
			`printf %s "$(printf %s {main})"`: value,
			`main=x; printf %s ${main}`:       "x",
			`printf %s. a "{maze}" '{maze}'`:  "a.",
		} {
			script := Values{"{main}": {value}, "{maze}": nil}.Script(command)
			if got, err := exec.Command("sh", "-c", script).Output(); err != nil || string(got) != want {
				t.Errorf("%s printed %q, %v; want %q", script, got, err, want)
			}
		}
	}
}
