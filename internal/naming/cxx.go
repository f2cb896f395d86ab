package naming

import (
	"regexp"
	"strings"
)

// This file takes apart the text of a demangled C++ name, since traces and graph files no longer have the mangled one.

var (
	anonymousNamespace = regexp.MustCompile(`^(\(anonymous namespace\)|\{anonymous\})::`)
	abiTag             = regexp.MustCompile(`^\[abi:\w+\]`)
	typeOfExpression   = regexp.MustCompile(`^(decltype|typeof|__vector) ?\(`)
	qualifiers         = regexp.MustCompile(`^( (const|volatile|restrict|noexcept|&&|&))*`)
	// operatorName has the longer symbols first. A conversion operator is not among them.
	operatorName = regexp.MustCompile(`^operator ?(\(\)|\[\]|(new|delete)\b ?(\[\])?|co_await\b|"" ?\w+|<=>|->\*?|<<=?|>>=?|` +
		`\+\+|--|&&|\|\||[-+*/%^&|!=<>]=?|[~,])`)
	// closure matches a lambda as the demangler writes it. The group is its number.
	closure = regexp.MustCompile(`^\{lambda.*(#\d+)\}$`)
)

// mostScopes are more than a short name has room for. Spelling takes quadratic time in their number.
const mostScopes = MaxLength / 2

// cxxParser reads a name from the left. Whatever ends in a space, a star or an ampersand proves to be the return type.
type cxxParser struct {
	rest          string
	scopes        []scope
	hasReturnType bool
	// isInDeclarator is set within the brackets of a returned pointer, as in "void (*handler(int))(char)".
	isInDeclarator bool
}

// parseCXX returns the scopes of a C++ function, or nil if the name is none.
func parseCXX(name string) []scope {
	if !strings.ContainsAny(name, "(<:") {
		return nil
	}
	name, bindings, hasBindings := strings.Cut(name, " [with ") // GCC's own way to write template arguments, which Score-P keeps
	p := cxxParser{rest: name}
	if !p.readFunction() {
		return nil
	}

	p.scopes = p.scopes[max(0, len(p.scopes)-mostScopes):]
	last := len(p.scopes) - 1
	if hasBindings {
		p.scopes[last].arguments = "<" + strings.TrimSuffix(bindings, "]") + ">"
	}
	if last > 0 && p.scopes[last].name == "operator()" && strings.HasPrefix(p.scopes[last-1].name, "{lambda") {
		p.scopes[last].name = p.scopes[last-1].name // a lambda is its call operator
		return append(p.scopes[:last-1], p.scopes[last])
	}
	return p.scopes
}

func (p *cxxParser) readFunction() bool {
	for {
		next := p.readScope()
		if next.name != "" && p.skip("::") {
			p.scopes = append(p.scopes, next)
			continue
		}
		if next.parameters != "" || p.rest == "" {
			p.scopes = append(p.scopes, next)
			isWhole := p.rest == "" || p.isInDeclarator
			return next.name != "" && isWhole && (next.parameters != "" || !p.hasReturnType)
		}

		if p.hasReturnType && next.name == "" && p.skip("(") {
			p.isInDeclarator = true
		} else if !p.skip(" ") && !p.skip("*") && !p.skip("&") {
			return false
		}
		p.scopes = nil
		p.hasReturnType = true
	}
}

func (p *cxxParser) readScope() scope {
	for p.match(anonymousNamespace) != "" {
		continue
	}
	next := scope{name: p.readName()}
	if next.name == "" {
		return next
	}
	for p.match(abiTag) != "" {
		continue
	}
	if strings.HasPrefix(next.name, "operator") && strings.HasPrefix(p.rest, " <") { // as in "operator<< <int>"
		p.skip(" ")
	}
	next.arguments = p.group('<')
	next.parameters = p.group('(')
	if next.parameters != "" {
		next.parameters += p.match(qualifiers)
	}
	return next
}

func (p *cxxParser) readName() string {
	if operator := p.match(operatorName); operator != "" {
		return operator
	}
	if p.skip("operator ") {
		return "operator " + p.readConversion()
	}
	if keyword := typeOfExpression.FindString(p.rest); keyword != "" {
		return p.take(len(keyword)-1) + p.group('(')
	}
	if braces := p.group('{'); braces != "" {
		return closure.ReplaceAllString(braces, "{lambda$1}")
	}
	if strings.HasPrefix(p.rest, "<lambda(") { // as GCC itself writes it
		p.group('<')
		return "{lambda}"
	}

	end := strings.IndexAny(p.rest, " *&:,<>()[]{}")
	if end < 0 {
		end = len(p.rest)
	}
	return p.take(end)
}

// readConversion reads the type of a conversion operator, up to its empty list of parameters.
func (p *cxxParser) readConversion() string {
	end := 0
	for end < len(p.rest) && !strings.HasPrefix(p.rest[end:], "[abi:") && !startsLastParameters(p.rest[end:]) {
		length := groupLength(p.rest[end:])
		if length == 0 && startsGroup(p.rest[end:]) { // it is never closed
			break
		}
		end += max(1, length)
	}
	return withoutTemplateArguments(p.take(end))
}

// startsLastParameters is false at the first "()" of "operator void (*)()()", which belongs to the type.
func startsLastParameters(text string) bool {
	return strings.HasPrefix(text, "()") && !strings.HasPrefix(text, "()()")
}

func (p *cxxParser) take(length int) string {
	taken := p.rest[:length]
	p.rest = p.rest[length:]
	return taken
}

func (p *cxxParser) skip(prefix string) (isThere bool) {
	p.rest, isThere = strings.CutPrefix(p.rest, prefix)
	return isThere
}

func (p *cxxParser) match(pattern *regexp.Regexp) string {
	return p.take(len(pattern.FindString(p.rest)))
}

// group reads a pair of brackets with all between them, if the given bracket is next.
func (p *cxxParser) group(opening byte) string {
	if p.rest == "" || p.rest[0] != opening {
		return ""
	}
	return p.take(groupLength(p.rest))
}

func startsGroup(text string) bool { return text != "" && strings.ContainsAny(text[:1], "<([{") }

// groupLength returns the length of the brackets that start the text. It is 0 if none do, or if they are not closed.
func groupLength(text string) int {
	if !startsGroup(text) {
		return 0
	}
	// Within other brackets an angle may be a comparison, and need not be counted.
	angles, others := 0, 0
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '(' || c == '[' || c == '{':
			others++
		case c == ')' || c == ']' || c == '}':
			others--
		case others > 0:
		case c == 'o' && strings.IndexByte(wordCharacters, text[i-1]) < 0:
			i += max(0, len(operatorName.FindString(text[i:]))-1)
		case c == '<' && (i == 0 || opensArguments(text, i)):
			angles++
		case c == '>' && text[i-1] != '-':
			angles--
		}
		if angles == 0 && others == 0 {
			return i + 1
		}
	}
	return 0
}

// opensArguments tells the "<" of a template from that of a comparison or a shift, as in "enable_if<(N)<(3), void>".
func opensArguments(text string, at int) bool {
	isOperator := text[at-1] == ')' || text[at-1] == '<' || strings.HasPrefix(text[at:], "<<") || strings.HasPrefix(text[at:], "<=")
	return !isOperator || strings.HasPrefix(text[at:], "<lambda(")
}

const wordCharacters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"
