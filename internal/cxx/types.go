package cxx

import "strings"

// This file shortens the types among a function's parameters and template arguments.

// WithoutTemplateArguments makes "std::vector const&" of "std::vector<int> const&".
func WithoutTemplateArguments(text string) string {
	var kept strings.Builder
	for {
		start := strings.IndexByte(text, '<')
		if start < 0 {
			return kept.String() + text
		}
		length := groupLength(text[start:])
		if length == 0 {
			return kept.String() + text
		}
		kept.WriteString(text[:start])
		text = text[start+length:]
	}
}

// WithoutNamespaces makes "vector<B>" of "std::vector<a::B>". A regular expression would take most of the time of naming.
func WithoutNamespaces(text string) string {
	var kept strings.Builder
	for {
		before, after, isScoped := strings.Cut(text, "::")
		if !isScoped {
			return kept.String() + text
		}
		bare := strings.TrimRight(strings.TrimSuffix(before, "(anonymous namespace)"), WordCharacters)
		kept.WriteString(bare)
		if bare == before && before != "" { // as in "Vector<int>::iterator"
			kept.WriteString("::")
		}
		text = after
	}
}
