// Package java reads the outline of a Java source file: enough to name the
// file, choose its companions and find the class to start. It does not check
// the source, which is the compiler's job.
//
// Sources are untrusted and are read outside the sandbox, so every function
// here takes linear time and allocates a small multiple of its input at most.
package java

import "strings"

// An Outline is what a source file declares.
type Outline struct {
	Package   string
	Types     []string // the top-level types
	Public    string   // the public one, which the file must be named for, or ""
	MainClass string   // a type with a main method, as in "Outer$Inner", or ""; Public is preferred
}

// Scan returns the outline of src. Its strings share memory with src.
func Scan(src string) Outline { return new(scanner).scan(src) }

// Declared returns the set of top-level and nested types of src.
func Declared(src string) map[string]bool {
	s := scanner{all: map[string]bool{}}
	s.scan(src)
	return s.all
}

func (s *scanner) scan(src string) Outline {
	for token := range tokens(src) {
		s.read(token)
		s.beforeLast, s.last = s.last, token
	}
	s.Package = s.packageName.String()
	return s.Outline
}

// maxNesting bounds the memory for types within types. Deeper ones count as blocks.
const maxNesting = 256

type scanner struct {
	Outline
	all              map[string]bool // collects every type, unless it is nil
	beforeLast, last string          // the two tokens before the current one

	packageName strings.Builder
	inPackage   bool // the package line has not ended yet

	parentheses int      // how many are open
	enclosing   []string // the types whose bodies are open, up to the first block that is not one
	blocks      int      // how many braces are open within those
	declared    string   // the type whose body the next brace opens, or ""
	sawPublic   bool     // the next top-level type is public
	inPublic    bool     // the latest top-level type is public
}

func (s *scanner) read(token string) {
	switch {
	case token == "(":
		s.readHeading(token)
		s.parentheses++
	case token == ")":
		s.parentheses = max(0, s.parentheses-1)
	case s.parentheses > 0: // The braces of an annotation open no body.
	case s.inPackage && token != ";":
		s.packageName.WriteString(token)
	case token == "{" && s.declared != "" && len(s.enclosing) < maxNesting:
		s.enclosing, s.declared = append(s.enclosing, s.declared), ""
	case token == "{":
		s.blocks++
	case token == "}" && s.blocks > 0:
		s.blocks--
	case token == "}":
		s.enclosing = s.enclosing[:max(0, len(s.enclosing)-1)]
	case token == "public" && len(s.enclosing) == 0:
		s.sawPublic = true
	default:
		s.inPackage = token == "package" && len(s.Types) == 0 && s.packageName.Len() == 0
		s.readHeading(token)
	}
}

// readHeading notes the type or main method that token completes the name of.
func (s *scanner) readHeading(token string) {
	switch {
	case s.blocks > 0 || s.parentheses > 0: // A local class cannot be started or imported.
	case (s.last == "class" || s.last == "interface" || s.last == "enum") && s.beforeLast != "." && isWord(token):
		s.declare(token)
	case s.beforeLast == "record" && isWord(s.last) && (token == "(" || token == "<"):
		s.declare(s.last)
	case s.beforeLast == "void" && s.last == "main" && token == "(":
		if s.MainClass == "" || s.inPublic && len(s.enclosing) == 1 {
			s.MainClass = strings.Join(s.enclosing, "$")
		}
	}
}

func (s *scanner) declare(name string) {
	s.declared = name
	if s.all != nil {
		s.all[name] = true
	}
	if len(s.enclosing) > 0 {
		return
	}
	s.Types = append(s.Types, name)
	s.inPublic, s.sawPublic = s.sawPublic, false
	if s.inPublic {
		s.Public = name
	}
}
