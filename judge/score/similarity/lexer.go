package similarity

import (
	"maps"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// maxTokens is how much of an entry is compared: some 5,000 lines.
const maxTokens = 50_000

// A tokenType is what sort of thing a token is.
type tokenType uint8

const (
	symbol tokenType = iota // one character of punctuation
	keyword
	name
	literal
	ignored // white space or a comment
)

// A token is a piece of one of an entry's files.
type token struct {
	text  string
	file  int32
	start int32 // in bytes
	typ   tokenType
	first bool // on its line

	qualifiers uint8 // how many were dropped before it
}

func (t token) end() int { return int(t.start) + len(t.text) }

// A lexer splits one file into tokens, in linear time whatever the bytes.
type lexer struct {
	*syntax
	source  string
	at      int
	last    token
	newLine bool // no token precedes on this line
	depth   int  // of brackets
}

// lex appends the tokens of a file, until there are more than maxTokens.
func (s *syntax) lex(tokens []token, file int, source string) []token {
	l := lexer{syntax: s, source: source, newLine: true}
	for l.at < len(source) && len(tokens) <= maxTokens {
		size, typ := l.next()
		text := source[l.at : l.at+size]
		if typ == ignored {
			l.newLine = l.newLine || text == "\n"
		} else {
			l.last, l.newLine = token{text, int32(file), int32(l.at), typ, l.newLine, 0}, false
			tokens = append(tokens, l.last)
		}
		switch text {
		case "(", "[", "{":
			l.depth++
		case ")", "]", "}":
			l.depth--
		}
		l.at += size
	}
	return tokens
}

// next returns the size and type of what begins at l.at.
func (l *lexer) next() (int, tokenType) {
	rest := l.source[l.at:]
	r, size := utf8.DecodeRuneInString(rest)
	if isWordRune(r) && (!l.lettered || l.atLabel(rest)) {
		return l.word(rest)
	}
	for _, comment := range l.blockComments {
		if strings.HasPrefix(rest, comment.open) {
			return comment.size(rest), ignored
		}
	}
	if unicode.IsSpace(r) || r > unicode.MaxASCII && unicode.Is(unicode.Cf, r) {
		return size, ignored
	}
	for _, open := range l.lineComments {
		if strings.HasPrefix(rest, open) && l.mayBeginComment(rest) {
			return delimiters{open: open, raw: true}.size(rest), ignored
		}
	}
	for _, quotes := range l.strings {
		switch {
		case !strings.HasPrefix(rest, quotes.open), l.lifetimes && isLifetime(rest):
		case l.docstrings && l.newLine && l.depth == 0:
			return quotes.size(rest), ignored
		default:
			return quotes.size(rest), literal
		}
	}
	if r == '/' && l.patterns && !l.last.endsValue() {
		return delimiters{open: "/", close: "/"}.size(rest), literal
	}
	return size, symbol
}

// word reads a number, a keyword or a name.
func (l *lexer) word(rest string) (int, tokenType) {
	number := '0' <= rest[0] && rest[0] <= '9'
	size := len(rest)
	for i, r := range rest {
		decimalPoint := number && r == '.' && i+1 < len(rest) && '0' <= rest[i+1] && rest[i+1] <= '9'
		if !isWordRune(r) && !decimalPoint {
			size = i
			break
		}
	}
	switch {
	case number:
		return size, literal
	case l.keywords[rest[:size]] && !l.after("$@"):
		return size, keyword
	}
	return size, name
}

// after reports whether the byte before l.at is one of chars.
func (l *lexer) after(chars string) bool {
	return l.at > 0 && strings.IndexByte(chars, l.source[l.at-1]) >= 0
}

func (l *lexer) mayBeginComment(rest string) bool {
	next, _ := utf8.DecodeRuneInString(rest[1:])
	return !l.spacedComments || l.newLine || l.after(" \t;") && (unicode.IsSpace(next) || isWordRune(next))
}

// atLabel reports whether rest begins with the label of sed's :, b, t or T.
func (l *lexer) atLabel(rest string) bool {
	const longest = 64
	if l.newLine || len(l.last.text) != 1 || !strings.Contains(":btT", l.last.text) {
		return false
	}
	after := strings.TrimLeftFunc(rest[:min(len(rest), longest)], isWordRune)
	return after == "" || strings.IndexByte(" \t\r\n;}", after[0]) >= 0
}

// size returns the length of the comment or string that text begins with.
func (d delimiters) size(text string) int {
	for i := len(d.open); i < len(text); i++ {
		switch {
		case d.close != "" && strings.HasPrefix(text[i:], d.close):
			return i + len(d.close)
		case text[i] == '\n' && !d.multiline:
			return i
		case text[i] == '\\' && !d.raw:
			i++
		}
	}
	return len(text)
}

// isLifetime reports whether text begins with a ' that no character literal follows.
func isLifetime(text string) bool {
	r, size := utf8.DecodeRuneInString(text[1:])
	return text[0] == '\'' && r != '\\' && !strings.HasPrefix(text[1+size:], "'")
}

// isWordRune takes a byte that is not UTF-8 for a letter of some other encoding.
func isWordRune(r rune) bool {
	if r <= unicode.MaxASCII {
		return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || r == '_'
	}
	return r == utf8.RuneError || unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark)
}

// endsValue reports whether a slash after t divides.
func (t token) endsValue() bool {
	return t.typ == name || t.typ == literal || t.text == ")" || t.text == "]"
}

// A syntax is the little that must be known of a language to split it into tokens.
type syntax struct {
	// family names the languages whose entries are compared with each other.
	family        string
	lineComments  []string
	blockComments []delimiters
	strings       []delimiters // where one opening begins another, the longer comes first
	keywords      map[string]bool
	imports       map[string]bool // the words that begin a statement which only brings names into scope

	// spacedComments says that a # begins a comment only where it stands apart,
	// unlike those of $# and of s/ #/*/.
	spacedComments bool
	docstrings     bool // a string that is a statement of its own is a comment
	patterns       bool // /a/ is a regular expression where no value precedes it
	semicolons     bool // a statement must end in one, so it is not layout
	scopes         bool // a::b is the b of a
	lifetimes      bool // the ' of 'a opens no string
	lettered       bool // each letter is a token, and the only names are labels
}

// delimiters enclose a comment or a string. One that is not closed runs to
// the end of its line, or of the file if it is multiline.
type delimiters struct {
	open, close string
	multiline   bool
	raw         bool // a backslash escapes nothing
}

var (
	slashes = []string{"//"}
	hash    = []string{"#"}
	starred = []delimiters{{open: "/*", close: "*/", multiline: true, raw: true}}

	double       = delimiters{open: `"`, close: `"`}
	single       = delimiters{open: `'`, close: `'`}
	longDouble   = delimiters{open: `"`, close: `"`, multiline: true}
	tripleDouble = delimiters{open: `"""`, close: `"""`, multiline: true}
	tripleSingle = delimiters{open: `'''`, close: `'''`, multiline: true}
)

const controlWords = "if else for while do break continue return "

// syntaxes returns the built-in languages by name.
var syntaxes = sync.OnceValue(func() map[string]syntax {
	cLike := syntax{
		family: "c", lineComments: slashes, blockComments: starred, strings: []delimiters{double, single}, semicolons: true,
		imports: words("include using"), scopes: true,
		keywords: words(controlWords + `switch case default goto sizeof typedef struct union enum static const extern volatile
			void char short int long float double signed unsigned bool true false NULL EOF FILE size_t stdin stdout stderr include define
			auto class public private protected template typename namespace using new delete this nullptr try catch throw operator
			constexpr inline cin cout endl printf fprintf fopen fclose fgets malloc calloc strlen memset`),
	}
	// The quotes of a shell often hold a whole program in awk or sed, so they are read as code.
	shell := syntax{
		family: "shell", lineComments: hash, spacedComments: true,
		keywords: words(controlWords + `then elif fi done until case esac in function local declare read echo printf set shift exit
			eval test cat awk sed grep tr cut mapfile unset`),
	}
	return map[string]syntax{
		"c": cLike, "c++": cLike, "shell": shell, "bash": shell,
		"go": {
			family: "go", lineComments: slashes, blockComments: starred, imports: words("import"),
			strings: []delimiters{double, single, {open: "`", close: "`", multiline: true, raw: true}},
			keywords: words(`if else for break continue return switch case default goto func var const type struct interface map chan range
			go defer select package import nil true false int int32 int64 uint8 uint32 uint64 byte rune string bool float64 error`),
		},
		"rust": {
			family: "rust", lineComments: slashes, blockComments: starred, strings: []delimiters{longDouble, single}, semicolons: true, lifetimes: true,
			imports: words("use"), scopes: true,
			keywords: words(`if else for while break continue return loop match in fn let mut const static struct enum impl trait use mod pub
			as ref move self Self where unsafe true false u8 u16 u32 u64 usize i8 i32 i64 isize f64 bool char str String Vec Option Some None`),
		},
		"java": {
			family: "java", lineComments: slashes, blockComments: starred, strings: []delimiters{tripleDouble, double, single}, semicolons: true,
			imports: words("import package"),
			keywords: words(controlWords + `switch case default class interface enum extends implements import package public private
			protected static final abstract new this super try catch finally throw throws instanceof
			void boolean byte char short int long float double var true false null String`),
		},
		"python": {
			family: "python", lineComments: hash, strings: []delimiters{tripleDouble, tripleSingle, double, single}, docstrings: true,
			imports: words("import from"),
			keywords: words(`if elif else for while break continue return def class lambda import from as with in is not and or try except
			finally raise pass yield global nonlocal del assert True False None len range print open enumerate`),
		},
		"javascript": {
			family: "javascript", lineComments: slashes, blockComments: starred, patterns: true, imports: words("import"),
			strings: []delimiters{double, single, {open: "`", close: "`", multiline: true}},
			keywords: words(controlWords + `switch case default function class extends const let var new this of in typeof instanceof
			import export try catch finally throw async await yield true false null undefined`),
		},
		"perl": {
			family: "perl", lineComments: hash, spacedComments: true, patterns: true, strings: []delimiters{double, single},
			imports: words("use"), scopes: true,
			blockComments: []delimiters{
				{open: "\n=pod", close: "\n=cut", multiline: true, raw: true},
				{open: "\n=head", close: "\n=cut", multiline: true, raw: true},
				{open: "\n=begin", close: "\n=cut", multiline: true, raw: true},
			},
			keywords: words(`if elsif else unless for foreach while until do last next return sub my our local use and or not eq ne
			print printf open close push pop shift unshift split join map grep defined exists length substr index chomp die`),
		},
		"awk": {
			family: "awk", lineComments: hash, patterns: true, strings: []delimiters{double},
			keywords: words(controlWords + "BEGIN END function in print printf getline delete next exit NR NF FS FILENAME ARGV"),
		},
		"sed": {family: "sed", lineComments: hash, spacedComments: true, lettered: true},
	}
})

// ownComments gives the comments of languages that an organiser may add, by
// extension. Any other is taken to have those of C and of the shell.
var ownComments = []struct {
	extensions string
	line       []string
	block      []delimiters
}{
	{".hs .lhs .elm", []string{"--"}, []delimiters{{open: "{-", close: "-}", multiline: true, raw: true}}},
	{".lua .sql .adb", []string{"--"}, []delimiters{{open: "--[[", close: "]]", multiline: true, raw: true}}},
	{".ml .sml .fs .pas .pp", slashes, []delimiters{{open: "(*", close: "*)", multiline: true, raw: true}}},
	{".lisp .cl .el .scm .rkt .clj .asm", []string{";"}, nil},
	{".erl .pro .m .ps", []string{"%"}, starred},
	{".f .f90 .f95", []string{"!"}, nil},
}

// syntaxOf returns the syntax of a language. One that is not built
// in is a family of its own, with the keywords of all the others.
func syntaxOf(language string) syntax {
	builtIn, ok := syntaxes()[language]
	if ok {
		return builtIn
	}
	own := syntax{
		family: language, lineComments: []string{"//", "#"}, blockComments: starred,
		strings: []delimiters{double, single}, keywords: words("begin end then when"), imports: words("import using use"),
	}
	for _, s := range syntaxes() {
		maps.Copy(own.keywords, s.keywords)
	}
	for _, comments := range ownComments {
		if words(comments.extensions)[language] {
			own.lineComments, own.blockComments, own.lifetimes = comments.line, comments.block, true
		}
	}
	return own
}

func words(text string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(text) {
		set[word] = true
	}
	return set
}
