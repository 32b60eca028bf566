package contest

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// explainDecoding rewords the decoder's errors, which speak of Go's types, to
// name the line and what is allowed there.
func explainDecoding(path string, err error) error {
	mistake, ok := errors.AsType[*toml.DecodeError](err)
	if !ok {
		return fmt.Errorf("%s: %w", path, err)
	}
	line, column := mistake.Position()
	key := mistake.Key()
	found, depth := lookUp(reflect.TypeFor[document](), key)
	cause := strings.TrimPrefix(mistake.Error(), "toml: ")

	_, isUnknown := errors.AsType[*toml.StrictMissingError](err)
	switch {
	case isUnknown && found.Kind() == reflect.Struct && depth < len(key):
		table := "at the top"
		if depth > 0 {
			table = "in [" + strings.Join(key[:depth], ".") + "]"
		}
		cause = fmt.Sprintf("unknown key %q; allowed %s: %s", key[depth], table, strings.Join(keysOf(found), ", ")) + whereItBelongs(key[depth])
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
func whereItBelongs(key string) string {
	top := reflect.TypeFor[document]()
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
			t = t.Field(i).Type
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

// keysOf returns the keys of a table, and none for any other type.
func keysOf(t reflect.Type) (keys []string) {
	for i := 0; t.Kind() == reflect.Struct && i < t.NumField(); i++ {
		keys = append(keys, keyOf(t.Field(i)))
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
