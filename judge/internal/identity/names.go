package identity

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/mazejudge/mazejudge/judge/internal/text"
)

// Fold returns the form in which names are compared: trimmed, composed and in lower case.
func Fold(name string) string {
	if !utf8.ValidString(name) {
		name = string(text.ToUTF8([]byte(name)))
	}
	// Going through upper case joins the two forms of sigma.
	return strings.ToLower(strings.ToUpper(norm.NFC.String(strings.TrimSpace(name))))
}

// Garbled reports whether some of a name's letters were lost to an encoding.
func Garbled(name string) bool { return strings.ContainsAny(name, "?\uFFFD") }

// AlikeInASCII reports whether one name is garbled, and both have the same ASCII letters.
func AlikeInASCII(a, b string) bool {
	return (Garbled(a) || Garbled(b)) && asciiLetters(a) != "" && asciiLetters(a) == asciiLetters(b)
}

// Contains reports whether one of two names has all the words of the other, as
// a full name has those of a name without its middle part.
func Contains(a, b string) bool {
	short, long := words(a), words(b)
	if len(short) > len(long) {
		short, long = long, short
	}
	return len(short) > 0 && !slices.ContainsFunc(short, func(word string) bool { return !slices.Contains(long, word) })
}

// Letters returns the letters and digits of a name, in lower case and without accents.
func Letters(name string) string { return strings.Join(words(name), "") }

func sortedWords(name string) string {
	return strings.Join(slices.Sorted(slices.Values(words(name))), " ")
}

// plainLetters covers the Latin letters that Unicode does not split into a
// letter and an accent.
var plainLetters = strings.NewReplacer("ß", "ss", "æ", "ae", "œ", "oe", "ø", "o", "ł", "l", "đ", "d", "ð", "d", "þ", "th")

// words drops accents, but not the marks of scripts such as Devanagari, where they are vowels.
func words(name string) []string {
	plain := strings.Map(func(r rune) rune {
		if r >= 0x300 && r <= 0x36F {
			return -1
		}
		return r
	}, norm.NFKD.String(Fold(name)))
	return strings.FieldsFunc(plainLetters.Replace(plain), func(r rune) bool { return !isLetter(r) })
}

func isLetter(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r) }

// asciiLetters returns "" for a name that is all ASCII, which no encoding
// garbles, and for one in another script, of which too little would be left.
func asciiLetters(name string) string {
	var ascii []rune
	others := 0
	for _, r := range Fold(name) {
		switch {
		case r > unicode.MaxASCII || r == '?':
			others++
		case isLetter(r):
			ascii = append(ascii, r)
		}
	}
	if others == 0 || others > len(ascii) {
		return ""
	}
	return string(ascii)
}
