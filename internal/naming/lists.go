package naming

import (
	"regexp"
	"strings"

	"github.com/pathtune/pathtune/internal/cxx"
)

// defaultArgument is one that the demangler spells out, and that hardly any programmer writes.
var defaultArgument = regexp.MustCompile(`, (allocator|char_traits)<[^<>]*> ?`)

// simplified leaves of each type in a list what is to be shown. Of "(std::vector<int, std::allocator<int> > const&)" that is
// "(vector const&)", or with the type's arguments "(vector<int> const&)".
func simplified(list string, shown detail) string {
	if list == "" || shown&withWholeTypes != 0 {
		return list
	}
	if shown&withTypeArguments == 0 {
		list = list[:1] + cxx.WithoutTemplateArguments(list[1:])
	}
	list = defaultArgument.ReplaceAllString(cxx.WithoutNamespaces(list), "")
	return strings.ReplaceAll(list, " >", ">")
}
