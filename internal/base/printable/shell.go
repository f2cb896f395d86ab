package printable

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Shell returns a word, such as a path, as it must be typed to a POSIX shell. It has quotes only if it needs them.
// A word that begins with a dash gets "./" before it, since a command would take it for a flag however it is quoted.
func Shell(word string) string {
	if strings.HasPrefix(word, "-") {
		word = "./" + word
	}
	return ShellValue(word)
}

// ShellValue is Shell for the value of a flag that is no path, such as a function's name: a leading dash stays as it is.
func ShellValue(word string) string {
	switch {
	case !utf8.ValidString(word) || strings.ContainsFunc(word, isControl):
		return escapedForShell(word)
	case word == "" || word[0] == '=' || strings.ContainsFunc(word, needsQuotes): // zsh expands a leading "="
		return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	return word
}

func needsQuotes(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("%+,-./:=@_", r)
}

// escapedForShell uses the $'...' of POSIX.1-2024, the only quotes in which a control character need not be printed.
func escapedForShell(word string) string {
	var escaped strings.Builder
	for _, b := range []byte(word) {
		if b < ' ' || b > '~' || b == '\'' || b == '\\' {
			fmt.Fprintf(&escaped, `\%03o`, b)
		} else {
			escaped.WriteByte(b)
		}
	}
	return "$'" + escaped.String() + "'"
}
