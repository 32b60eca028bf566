package program

import (
	"fmt"
	"regexp"
	"runtime"
	"strings"

	"github.com/mazejudge/mazejudge/judge/contest"
)

// placeholders maps each name in braces to the words that it stands for.
type placeholders map[string][]string

// needsShell reports whether a command is more than a program and its
// arguments. One that is not starts directly, so no shell is timed with it.
func needsShell(command string) bool {
	first, _, _ := strings.Cut(strings.TrimSpace(command), " ")
	return strings.ContainsAny(command, "|&;<>()$`\\\"'*?[#~\n") || strings.Contains(first, "=")
}

// argv expands a command into arguments.
func (t toolchain) argv(command string, words placeholders) []string {
	if needsShell(command) {
		return []string{"/bin/sh", "-c", words.script(command)}
	}
	var argv []string
	for _, field := range strings.Fields(command) {
		if value, whole := words[field]; whole {
			argv = append(argv, value...)
		} else {
			argv = append(argv, words.expand(field))
		}
	}
	if len(argv) == 0 {
		argv = []string{command} // only empty placeholders; starting it fails with their names
	}
	argv[0] = t.resolve(argv[0])
	return argv
}

var placeholderPattern = regexp.MustCompile(`"\{\w+\}"|'\{\w+\}'|\{\w+\}`)

// replace substitutes in one pass, so a file that is named like a placeholder stays a file.
func (words placeholders) replace(text string, spell func(string) string) string {
	if !strings.Contains(text, "{") {
		return text
	}
	return placeholderPattern.ReplaceAllStringFunc(text, func(match string) string {
		value, known := words[strings.Trim(match, `"'`)]
		if !known {
			return match
		}
		spelled := make([]string, len(value))
		for i, word := range value {
			spelled[i] = spell(word)
		}
		return strings.Join(spelled, " ")
	})
}

func (words placeholders) expand(text string) string {
	return words.replace(text, func(word string) string { return word })
}

// script expands a command for the shell, to which file names must stay text.
func (words placeholders) script(command string) string { return words.replace(command, quote) }

func quote(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }

// env returns a run's whole environment. Nothing in it comes from the organiser's.
func (t toolchain) env(language contest.Language, words placeholders) []string {
	// Go starts a thread for each core that it sees, which on a large machine would pass the process limit.
	env := []string{"PATH=" + t.path, "LANG=C.UTF-8", fmt.Sprint("GOMAXPROCS=", min(runtime.NumCPU(), 4))}
	for _, variable := range language.Env {
		env = append(env, words.expand(variable))
	}
	return env
}

var (
	separatorPattern = regexp.MustCompile(`&&|[|;\n(]`)
	quotedPattern    = regexp.MustCompile(`'[^']*'|"[^"]*"`)
	toolPattern      = regexp.MustCompile(`^(/.*/)?\w[\w.+-]*$`)
)

// toolsOf returns the programs that a command starts, apart from the entry's own.
func toolsOf(command string) []string {
	const builtIns = " cd exec export set unset if then else elif fi for while until do done case esac exit ulimit umask eval read trap wait shift source command "
	var tools []string
	for _, simple := range separatorPattern.Split(quotedPattern.ReplaceAllString(command, "''"), -1) {
		for _, word := range strings.Fields(simple) {
			if strings.Contains(word, "=") || word == "exec" {
				continue
			}
			if toolPattern.MatchString(word) && !strings.Contains(builtIns, " "+word+" ") {
				tools = append(tools, word)
			}
			break
		}
	}
	return tools
}
