package contest

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2"

	"github.com/mazejudge/mazejudge/judge/internal/shell"
)

// A scalar is a value that may be written as a number or as a string.
type scalar struct{ text string }

func (s *scalar) UnmarshalText(text []byte) error {
	s.text = strings.ReplaceAll(string(text), "_", "")
	return nil
}

func (s scalar) MarshalText() ([]byte, error) { return []byte(s.text), nil }

// A checker collects the first mistake among a document's values.
type checker struct {
	err  error
	zone *time.Location // of times without an offset
}

func (c *checker) require(ok bool, key, rule string) {
	if !ok && c.err == nil {
		c.err = fmt.Errorf("%s: %s", key, rule)
	}
}

// oneOf checks an optional word.
func oneOf[T ~string](c *checker, key, value string, allowed ...T) T {
	quoted := make([]string, len(allowed))
	for i, word := range allowed {
		quoted[i] = strconv.Quote(string(word))
	}
	c.require(value == "" || slices.Contains(allowed, T(value)), key, "allowed: "+strings.Join(quoted, ", "))
	return T(value)
}

func (c *checker) commands(table, build, run string) {
	c.command(table+".build", build, "{main}", "{entry}", "{program}", "{sources}", "{siblings}", "{heap}", "{warm}")
	c.command(table+".run", run, "{main}", "{entry}", "{program}", "{maze}", "{heap}", "{class}", "{in_place}")
}

func (c *checker) command(key, command string, placeholders ...string) {
	c.require(command == "" || strings.TrimSpace(command) != "", key, "the command is empty")
	used, err := shell.Placeholders(command)
	c.require(err == nil, key, fmt.Sprint("not a shell command: ", err))
	for _, found := range used {
		c.require(slices.Contains(placeholders, found), key,
			fmt.Sprintf("unknown placeholder %s; allowed: %s", found, strings.Join(placeholders, " ")))
	}
}

// optional returns nil for text that was left empty.
func optional(text string) *scalar {
	if text == "" {
		return nil
	}
	return &scalar{text}
}

// parse reads an optional value, and yields the zero value for a missing one.
func parse[T any](c *checker, key string, value *scalar, read func(string) (T, error)) (parsed T) {
	if value == nil {
		return parsed
	}
	parsed, err := read(value.text)
	c.require(err == nil, key, fmt.Sprint(err))
	return parsed
}

// inRange checks an optional number, and yields 0 for a missing one.
func inRange[T int | float64](c *checker, key string, value *T, least, most int) T {
	n := orZero(value)
	c.require(value == nil || n >= T(least) && n <= T(most), key, fmt.Sprintf("%v is out of range: give a number from %d to %d", n, least, most))
	return n
}

func orZero[T any](value *T) T { return *cmp.Or(value, new(T)) }

// beginning takes a date as its first instant.
func (c *checker) beginning(key string, value any) time.Time {
	return c.moment(key, value, "1993-03-01 or 1993-03-01T09:00:00-05:00")
}

// deadline takes a date as its last instant.
func (c *checker) deadline(key string, value any) time.Time {
	if date, isDate := value.(toml.LocalDate); isDate {
		return OnClocks(date.AsTime(time.UTC).AddDate(0, 0, 1).Add(-time.Nanosecond), c.zone)
	}
	return c.moment(key, value, "1993-03-31 or 1993-03-31T23:59:59-05:00")
}

// moment returns a time in the location whose clocks count days from it: the contest's zone, unless its offset is another.
func (c *checker) moment(key string, value any, examples string) time.Time {
	switch value := value.(type) {
	case time.Time:
		if local := value.In(c.zone); offset(local) == offset(value) {
			return local
		}
		return value
	case toml.LocalDateTime:
		return OnClocks(value.AsTime(time.UTC), c.zone)
	case toml.LocalDate:
		return OnClocks(value.AsTime(time.UTC), c.zone)
	}
	c.require(value == nil, key, "write a date or a moment without quotes, such as "+examples)
	return time.Time{}
}

// explainDecoding rewords the decoder's errors, which speak of Go's types, to
// name the line and what is allowed there.
func explainDecoding(path string, top reflect.Type, err error) error {
	mistake, ok := errors.AsType[*toml.DecodeError](err)
	if !ok {
		return fmt.Errorf("%s: %w", path, err)
	}
	line, column := mistake.Position()
	key := mistake.Key()
	found, depth := lookUp(top, key)
	cause := strings.TrimPrefix(mistake.Error(), "toml: ")

	_, isUnknown := errors.AsType[*toml.StrictMissingError](err)
	switch {
	case isUnknown && found.Kind() == reflect.Struct && depth < len(key):
		table := "at the top"
		if depth > 0 {
			table = "in [" + strings.Join(key[:depth], ".") + "]"
		}
		cause = fmt.Sprintf("unknown key %q; allowed %s: %s", key[depth], table, strings.Join(keysOf(found), ", ")) + whereItBelongs(top, key[depth])
	case strings.HasPrefix(cause, "table ") && strings.HasSuffix(cause, " already exists"):
		cause += "; move these lines under its first heading"
	case strings.HasPrefix(cause, "cannot ") && depth > 0:
		cause = fmt.Sprintf("%s must be %s", strings.Join(key[:depth], "."), describeType(found))
	case strings.ContainsAny(mistake.String(), "“”"):
		cause += `; TOML needs straight quotes ("), not curly ones`
	default:
		cause += `; a line is key = value, with text in quotes, as in time = "2s"`
	}
	return fmt.Errorf("%s:%d:%d: %s", path, line, column, cause)
}

// whereItBelongs helps with a key that was added under the wrong heading, as at the end of the file.
func whereItBelongs(top reflect.Type, key string) string {
	for field := range top.Fields() {
		switch {
		case keyOf(field) == key:
			return ". It belongs at the top, above the first heading"
		case slices.Contains(keysOf(field.Type), key):
			return ". It belongs under [" + keyOf(field) + "]"
		}
	}
	return ""
}

// lookUp follows key into t as far as it leads, and returns the type found
// there and the number of parts followed.
func lookUp(t reflect.Type, key toml.Key) (reflect.Type, int) {
	for depth, part := range key {
		if t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Struct {
			t = t.Elem()
		}
		switch i := slices.Index(keysOf(t), strings.ToLower(part)); {
		case i >= 0:
			t = fieldsOf(t)[i].Type
		case t.Kind() == reflect.Map:
			t = t.Elem()
		default:
			return t, depth
		}
	}
	return t, len(key)
}

func keyOf(field reflect.StructField) string {
	return strings.TrimSuffix(field.Tag.Get("toml"), ",omitempty")
}

// fieldsOf returns the fields of a table, those of an embedded one too, and none for any other type.
func fieldsOf(t reflect.Type) []reflect.StructField {
	if t.Kind() != reflect.Struct {
		return nil
	}
	return slices.DeleteFunc(reflect.VisibleFields(t), func(f reflect.StructField) bool { return f.Anonymous || keyOf(f) == "-" })
}

func keysOf(t reflect.Type) (keys []string) {
	for _, field := range fieldsOf(t) {
		keys = append(keys, keyOf(field))
	}
	return keys
}

// describeType says how a value of type t is written.
func describeType(t reflect.Type) string {
	switch {
	case t == reflect.TypeFor[*scalar]():
		return "a number, or text in quotes"
	case t.Kind() == reflect.Pointer:
		return describeType(t.Elem())
	case t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Struct:
		return "tables, each under a heading in [[double brackets]]"
	case t.Kind() == reflect.Slice:
		return "a list in [brackets], each item " + describeType(t.Elem())
	}
	names := map[reflect.Kind]string{reflect.String: "text in quotes", reflect.Bool: "true or false", reflect.Int: "a whole number", reflect.Float64: "a number"}
	return cmp.Or(names[t.Kind()], "a table, under a heading in [brackets]")
}
