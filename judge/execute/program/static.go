package program

// A program that is linked statically starts a quarter to a half sooner. It must
// behave as it would otherwise, although it now shares one image with its libraries.

import (
	"bytes"
	"strings"
)

// symbolsFile gets the linker's table of which files name each symbol.
const symbolsFile = ".mazejudge-symbols"

// linkedStatically returns a compiler's command with static linking.
//
// The program stays position-independent, so its addresses are as high as ever. A spare page lies on either side of its
// variables, so that an index that is slightly out of bounds does not reach the libraries'. Without common symbols
// the table shows who defines each variable. The C library warns of what needs a shared library, which fails the build.
func linkedStatically(command string) string {
	compiler, _, _ := strings.Cut(command, " ")
	return `[ -f "$(` + compiler + ` -print-file-name=libc.a)" ] || exit
printf '.data\n.zero 4096\n.bss\n.zero 4096\n.section .note.GNU-stack,""\n' >{warm}/page.s
` + strings.Replace(command, "{sources}", "{warm}/page.s {sources} {warm}/page.s", 1) +
		" -fno-common -fPIE -static-pie -s -Wl,--fatal-warnings,--no-demangle,--cref >" + symbolsFile
}

// needsDynamicLinking reports whether a table of symbols shows that static linking could change what a program does.
// In it, a symbol's first line has the file that defines it, and indented lines the others that name it.
func needsDynamicLinking(table []byte) bool {
	_, table, found := bytes.Cut(table, []byte("\nSymbol "))
	var symbol []byte
	var definedByEntry bool
	for line := range bytes.Lines(table) {
		name, file, _ := bytes.Cut(line, []byte(" "))
		inLibrary := bytes.HasSuffix(file, []byte(")\n")) // as in libc.a(exit.o)
		inEntry := !inLibrary && !hasPrefix(file[bytes.LastIndexByte(file, '/')+1:], "crt", "rcrt")
		if len(name) > 0 {
			symbol, definedByEntry = name, inEntry
		}
		// A library would use the entry's own exit or free. That is meant for C++'s names, such as operator new.
		if definedByEntry && inLibrary && !hasPrefix(symbol, "_Z", "DW.ref.") {
			return true
		}
		// These look for shared libraries, and older C libraries lose parts of their threads.
		if inEntry && hasPrefix(symbol, "dl", "iconv", "pthread_", "thrd_", "_ZNSt6thread") {
			return true
		}
	}
	return !found
}

func hasPrefix(name []byte, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if bytes.HasPrefix(name, []byte(prefix)) {
			return true
		}
	}
	return false
}
