package naming

import (
	"regexp"
	"strings"
)

// This file shortens the types among a function's parameters and template arguments.

// withoutTemplateArguments makes "std::vector const&" of "std::vector<int> const&".
func withoutTemplateArguments(text string) string {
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

// withoutNamespaces makes "vector<B>" of "std::vector<a::B>". A regular expression would take most of the time of naming.
func withoutNamespaces(text string) string {
	var kept strings.Builder
	for {
		before, after, isScoped := strings.Cut(text, "::")
		if !isScoped {
			return kept.String() + text
		}
		bare := strings.TrimRight(strings.TrimSuffix(before, "(anonymous namespace)"), wordCharacters)
		kept.WriteString(bare)
		if bare == before && before != "" { // as in "Vector<int>::iterator"
			kept.WriteString("::")
		}
		text = after
	}
}

// defaultArgument is one that the demangler spells out, and that hardly any programmer writes.
var defaultArgument = regexp.MustCompile(`, (allocator|char_traits)<[^<>]*> ?`)

// simplified leaves of each type in a list what is to be shown. Of "(std::vector<int, std::allocator<int> > const&)" that is
// "(vector const&)", or with the type's arguments "(vector<int> const&)".
func simplified(list string, shown detail) string {
	if list == "" || shown&withWholeTypes != 0 {
		return list
	}
	if shown&withTypeArguments == 0 {
		list = list[:1] + withoutTemplateArguments(list[1:])
	}
	list = defaultArgument.ReplaceAllString(withoutNamespaces(list), "")
	return strings.ReplaceAll(list, " >", ">")
}
