package cxx

import (
	"regexp"
	"strings"
)

// invoker matches what calls the callable of a std::thread or a std::function in libstdc++. The groups are the type of that.
var invoker = regexp.MustCompile(`^std::thread::_State_impl<std::thread::_Invoker<std::tuple<(.*)> ?> ?>::_M_run\(\)$` +
	`|^std::_Function_handler<(.*)>::_M_invoke\(`)

func isLambda(s Scope) bool { return strings.HasPrefix(s.Name, "{lambda") }

// ParseSymbol is Parse for a function without debug information. A lambda that is given to std::thread or std::function
// is inlined into the template that calls it, and leaves no symbol. So that template stands for the lambda.
func ParseSymbol(name string) []Scope {
	if match := invoker.FindStringSubmatch(name); match != nil {
		for _, argument := range splitList(match[1] + match[2]) {
			if scopes := Parse(argument); scopes != nil && isLambda(scopes[len(scopes)-1]) {
				return scopes
			}
		}
	}
	return Parse(name)
}

// splitList cuts at the commas outside all brackets.
func splitList(list string) (items []string) {
	start := 0
	for i := 0; i < len(list); i += max(1, groupLength(list[i:])) {
		if list[i] == ',' {
			items = append(items, strings.TrimSpace(list[start:i]))
			start = i + 1
		}
	}
	return append(items, strings.TrimSpace(list[start:]))
}
