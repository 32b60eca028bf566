package contest

import (
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// A checker collects the first mistake among a document's values.
type checker struct{ err error }

func (c *checker) require(ok bool, key, rule string) {
	if !ok && c.err == nil {
		c.err = fmt.Errorf("%s: %s", key, rule)
	}
}

func (c *checker) commands(table, build, run string) {
	c.command(table+".build", build, "{main}", "{entry}", "{program}", "{sources}", "{siblings}", "{heap}", "{warm}")
	c.command(table+".run", run, "{main}", "{entry}", "{program}", "{maze}", "{heap}", "{class}", "{in_place}")
}

// Braces within single quotes, or after a $, are the shell's or awk's.
var braces = regexp.MustCompile(`'[^']*'|\$?\{\w+\}`)

func (c *checker) command(key, command string, placeholders ...string) {
	c.require(command == "" || strings.TrimSpace(command) != "", key, "the command is empty")
	for _, found := range braces.FindAllString(command, -1) {
		c.require(found[0] != '{' || slices.Contains(placeholders, found), key,
			fmt.Sprintf("unknown placeholder %s; allowed: %s", found, strings.Join(placeholders, " ")))
	}
}

// parse reads an optional value, and yields the zero value for a missing one.
func parse[T any](c *checker, key string, value *scalar, read func(string) (T, error)) (parsed T) {
	if value != nil {
		var err error
		if parsed, err = read(value.text); err != nil {
			c.require(false, key, err.Error())
		}
	}
	return parsed
}

// inRange checks an optional number, and yields 0 for a missing one.
func inRange[T int | float64](c *checker, key string, value *T, least, most int) T {
	if value == nil {
		return 0
	}
	c.require(*value >= T(least) && *value <= T(most), key,
		fmt.Sprintf("%v is out of range: give a number from %d to %d", *value, least, most))
	return *value
}

// explainDecoding rewords the decoder's errors, which speak of Go's types, to
// name the line and what is allowed there.
func explainDecoding(path string, err error) error {
	var mistake *toml.DecodeError
	if !errors.As(err, &mistake) {
		return fmt.Errorf("%s: %w", path, err)
	}
	line, column := mistake.Position()
	key := mistake.Key()
	found, depth := lookUp(key)
	cause := strings.TrimPrefix(mistake.Error(), "toml: ")

	switch unknown := new(*toml.StrictMissingError); {
	case errors.As(err, unknown) && found.Kind() == reflect.Struct && depth < len(key):
		table := "at the top"
		if depth > 0 {
			table = "in [" + strings.Join(key[:depth], ".") + "]"
		}
		cause = fmt.Sprintf("unknown key %q; allowed %s: %s", key[depth], table, strings.Join(keysOf(found), ", "))
	case strings.HasPrefix(cause, "cannot ") && depth > 0:
		cause = fmt.Sprintf("%s must be %s", strings.Join(key[:depth], "."), describe(found))
	case strings.Contains(mistake.String(), "“") || strings.Contains(mistake.String(), "”"):
		cause += `; TOML needs straight quotes ("), not curly ones`
	default:
		cause += `; a line is key = value, with text in quotes, as in time = "2s"`
	}
	return fmt.Errorf("%s:%d:%d: %s", path, line, column, cause)
}

// lookUp follows key into a document as far as it leads, and returns the type
// found there and the number of parts followed.
func lookUp(key toml.Key) (reflect.Type, int) {
	found := reflect.TypeFor[document]()
	for depth, part := range key {
		if found.Kind() == reflect.Slice && found.Elem().Kind() == reflect.Struct {
			found = found.Elem()
		}
		switch found.Kind() {
		case reflect.Map:
			found = found.Elem()
		case reflect.Struct:
			next := fieldType(found, part)
			if next == nil {
				return found, depth
			}
			found = next
		default:
			return found, depth
		}
	}
	return found, len(key)
}

func fieldType(table reflect.Type, key string) reflect.Type {
	for i, name := range keysOf(table) {
		if strings.EqualFold(name, key) {
			return table.Field(i).Type
		}
	}
	return nil
}

func keysOf(table reflect.Type) []string {
	keys := make([]string, table.NumField())
	for i := range keys {
		keys[i], _, _ = strings.Cut(table.Field(i).Tag.Get("toml"), ",")
	}
	return keys
}

func describe(t reflect.Type) string {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	switch {
	case t == reflect.TypeFor[scalar]():
		return "a number, or text in quotes"
	case t.Kind() == reflect.String:
		return "text in quotes"
	case t.Kind() == reflect.Bool:
		return "true or false"
	case t.Kind() == reflect.Int:
		return "a whole number"
	case t.Kind() == reflect.Float64:
		return "a number"
	case t.Kind() != reflect.Slice:
		return "a table, under a heading in [brackets]"
	case t.Elem().Kind() == reflect.Struct:
		return "tables, each under a heading in [[double brackets]]"
	}
	return "a list in [brackets], each item " + describe(t.Elem())
}
