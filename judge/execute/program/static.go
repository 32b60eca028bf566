package program

// A program that is linked statically starts a quarter to a half sooner. It must
// behave as it would otherwise, although it now shares one image with its libraries.

import (
	"bytes"
	"strings"
)

// symbolsFile gets the linker's map, which ends with a table of which files name each symbol.
const symbolsFile = ".mazejudge-symbols"

// enterMain calls main on a stack of zeros, in C or C++. The C library's start-up leaves its litter
// in other places once it is static, which would fail a program that counts on a local array's being zero.
const enterMain = `int mazejudge_main(int, char **, char **) __asm__("__real_main");
int mazejudge_enter(int, char **, char **) __asm__("__wrap_main");
int mazejudge_enter(int argc, char **argv, char **env) {
	{
		volatile long stack[2048 + argc]; /* Its length varies, so it is popped at the brace. */
		for (int i = 2048 + argc; i > 0;) stack[--i] = 0;
	}
	volatile int status = mazejudge_main(argc, argv, env); /* A tail call would reuse this frame. */
	return status;
}`

// linkedStatically returns a compiler's command with static linking.
//
// The program stays position-independent, so its addresses are as high as ever. A spare page lies on either side of its
// variables, so that an index that is slightly out of bounds does not reach the libraries'.
// The build fails if the C library warns that it needs a shared library, or the compiler that a variable may be read before it is set.
func linkedStatically(command string) string {
	compiler, _, _ := strings.Cut(command, " ")
	return `[ -f "$(` + compiler + ` -print-file-name=libc.a)" ] || exit
printf '.data\n.zero 4096\n.bss\n.zero 4096\n.section .note.GNU-stack,""\n' >{warm}/page.s
echo '` + enterMain + `' >{warm}/enter.c
` + strings.Replace(command, "{sources}", "{warm}/page.s {sources} {warm}/page.s {warm}/enter.c", 1) +
		" -Werror=uninitialized -fPIE -static-pie -s -Wl,--wrap=main,--fatal-warnings,--no-demangle,--print-map,--cref >" + symbolsFile
}

// needsDynamicLinking reports whether a linker's map shows that static linking could change what a program does.
// In its table, a symbol's first line has the file that defines it, and indented lines the others that name it.
func needsDynamicLinking(linkMap []byte) bool {
	sections, table, found := bytes.Cut(linkMap, []byte("\nSymbol "))
	for line := range bytes.Lines(sections) {
		// The order of C's common variables depends on the libraries, and decides what lies just past an array.
		if hasPrefix(line, " COMMON ") && !endsInLibrary(line) {
			return true
		}
	}
	var symbol []byte
	var definedByEntry bool
	for line := range bytes.Lines(table) {
		name, file, _ := bytes.Cut(line, []byte(" "))
		inLibrary := endsInLibrary(file)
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

// endsInLibrary reports whether a line of the map ends in a file such as libc.a(exit.o).
func endsInLibrary(line []byte) bool { return bytes.HasSuffix(line, []byte(")\n")) }

func hasPrefix(name []byte, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if bytes.HasPrefix(name, []byte(prefix)) {
			return true
		}
	}
	return false
}
