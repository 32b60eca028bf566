// Package shell reads the organiser's commands: shell commands with
// placeholders such as {main}. A placeholder's value is never read as syntax,
// whichever quotes it stands in, so it may hold names that an entrant chose.
package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/mazejudge/mazejudge/validator/lazy"
)

// Values maps each placeholder, with its braces, to the words that it stands for.
type Values map[string][]string

var placeholder = lazy.Regexp(`\{\w+\}`)

// builtIns are the commands that need not exist outside the shell.
var builtIns = strings.Fields(". : [ break cd command continue eval exec exit getopts read return set shift source trap type ulimit umask unset wait")

// parse returns an empty script along with an error. The syntax is that of
// bash, which is /bin/sh on some machines.
func parse(command string) (*syntax.File, error) {
	script, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	if err != nil {
		return &syntax.File{}, err
	}
	return script, nil
}

// Placeholders returns the placeholders of a command, or its syntax error.
// Braces within single quotes are left out, since they may be awk's.
func Placeholders(command string) (found []string, err error) {
	script, err := parse(command)
	for node := range syntax.Preorder(script) {
		if literal, ok := node.(*syntax.Lit); ok {
			found = append(found, placeholder().FindAllString(literal.Value, -1)...)
		}
	}
	return found, err
}

// Tools returns the installed programs that a command starts, by name or by absolute path.
func Tools(command string) (tools []string) {
	script, _ := parse(command)
	notTools := slices.Clip(builtIns)
	for node := range syntax.Preorder(script) {
		switch node := node.(type) {
		case *syntax.FuncDecl:
			notTools = append(notTools, node.Name.Value)
		case *syntax.CallExpr:
			i := slices.IndexFunc(node.Args, func(word *syntax.Word) bool { return word.Lit() != "exec" })
			if i >= 0 && isToolName(node.Args[i].Lit()) && !slices.Contains(notTools, node.Args[i].Lit()) {
				tools = append(tools, node.Args[i].Lit())
			}
		}
	}
	return tools
}

// MainCall returns the installed program that does a command's work, and its arguments as they
// are written. That is the first that is given the placeholder, or else the last.
func MainCall(command, placeholder string) (tool, args string) {
	script, _ := parse(command)
	for node := range syntax.Preorder(script) {
		call, isCall := node.(*syntax.CallExpr)
		if !isCall || len(call.Args) == 0 || !isToolName(call.Args[0].Lit()) {
			continue
		}
		tool, args = call.Args[0].Lit(), strings.TrimSpace(command[call.Args[0].End().Offset():call.End().Offset()])
		if strings.Contains(args, placeholder) {
			break
		}
	}
	return tool, args
}

func isToolName(word string) bool {
	return word != "" && !strings.ContainsAny(word, `{*?\`) && strings.Index(word, "/") <= 0
}

// Argv returns the arguments of a command that is only a program and plain
// words, so that no shell need be timed with it. For any other it returns nil.
func (v Values) Argv(command string) (argv []string) {
	script, _ := parse(command)
	if len(script.Stmts) != 1 {
		return nil
	}
	statement := script.Stmts[0]
	call, ok := statement.Cmd.(*syntax.CallExpr)
	if !ok || statement.Negated || statement.Background || len(statement.Redirs)+len(call.Assigns) > 0 || slices.Contains(builtIns, call.Args[0].Lit()) {
		return nil
	}
	for _, word := range call.Args {
		text := word.Lit()
		if text == "" || strings.ContainsAny(text, `*?[~\`) {
			return nil
		}
		words, whole := v[text]
		if !whole {
			words = []string{v.Expand(text)}
		}
		argv = append(argv, words...)
	}
	return argv
}

// Expand replaces the placeholders in a text that no shell will read.
func (v Values) Expand(text string) string {
	return placeholder().ReplaceAllStringFunc(text, func(name string) string {
		if words, known := v[name]; known {
			return strings.Join(words, " ")
		}
		return name
	})
}

// Script returns a command with its placeholders replaced by quoted words.
func (v Values) Script(command string) string {
	script, _ := parse(command)
	// A placeholder's words stand outside any quotes, so the ones around it are closed and reopened.
	quoteAt := make([]string, len(command))
	mark := func(node syntax.Node, quote string) {
		for i := node.Pos().Offset(); i < node.End().Offset(); i++ {
			quoteAt[i] = quote
		}
	}
	for node := range syntax.Preorder(script) {
		switch node.(type) {
		case *syntax.SglQuoted:
			mark(node, `'`)
		case *syntax.DblQuoted:
			mark(node, `"`)
		case *syntax.CmdSubst:
			mark(node, "")
		case *syntax.ParamExp:
			mark(node, "$")
		}
	}
	var out strings.Builder
	done := 0
	for _, span := range placeholder().FindAllStringIndex(command, -1) {
		start, end := span[0], span[1]
		words, known := v[command[start:end]]
		around := quoteAt[start]
		if !known || around == "$" {
			continue
		}
		if around != "" && (start < 2 || quoteAt[start-2] == "") && command[start-1] == around[0] && strings.HasPrefix(command[end:], around) {
			start, end, around = start-1, end+1, "" // alone in its quotes, an empty value must leave no word
		}
		out.WriteString(command[done:start] + around + quote(words) + around)
		done = end
	}
	return out.String() + command[done:]
}

func quote(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	return strings.Join(quoted, " ")
}

// Quote returns a word as it must be typed into a shell.
func Quote(word string) string {
	if strings.ContainsAny(word, " \t\n'\"\\$`!&|;<>()[]{}*?#~") {
		return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	return word
}
