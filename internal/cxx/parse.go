package cxx

import (
	"regexp"
	"strings"
)

// Scope is a namespace, a class or a function. Its lists have their brackets.
type Scope struct {
	Name       string
	Arguments  string // of a template
	Parameters string // with what follows them, such as " const"
}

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
	// clangClosure is how clang names the type of a lambda in a function that is not inline.
	clangClosure = regexp.MustCompile(`^\$_\d+\b`)
)

// parser reads a name from the left. Whatever ends in a space, a star or an ampersand proves to be the return type.
type parser struct {
	rest          string
	scopes        []Scope
	hasReturnType bool
	// isInDeclarator is set within the brackets of a returned pointer, as in "void (*handler(int))(char)".
	isInDeclarator bool
}

// Parse returns the scopes of a C++ function, or nil if the name is none.
func Parse(name string) []Scope {
	if !strings.ContainsAny(name, "(<:") {
		return nil
	}
	name, bindings, hasBindings := strings.Cut(name, " [with ") // GCC's own way to write template arguments, which Score-P keeps
	p := parser{rest: name}
	if !p.readFunction() {
		return nil
	}

	last := len(p.scopes) - 1
	if hasBindings {
		p.scopes[last].Arguments = "<" + strings.TrimSuffix(bindings, "]") + ">"
	}
	if last > 0 && p.scopes[last].Name == "operator()" && isLambda(p.scopes[last-1]) {
		p.scopes[last].Name = p.scopes[last-1].Name // a lambda is its call operator
		return append(p.scopes[:last-1], p.scopes[last])
	}
	return p.scopes
}

func (p *parser) readFunction() bool {
	for {
		next := p.readScope()
		if next.Name != "" && p.skip("::") {
			p.scopes = append(p.scopes, next)
			continue
		}
		if next.Parameters != "" || p.rest == "" {
			p.scopes = append(p.scopes, next)
			isWhole := p.rest == "" || p.isInDeclarator
			return next.Name != "" && isWhole && (next.Parameters != "" || !p.hasReturnType)
		}

		if p.hasReturnType && next.Name == "" && p.skip("(") {
			p.isInDeclarator = true
		} else if !p.skip(" ") && !p.skip("*") && !p.skip("&") {
			return false
		}
		p.scopes = nil
		p.hasReturnType = true
	}
}

func (p *parser) readScope() Scope {
	for p.match(anonymousNamespace) != "" {
		continue
	}
	next := Scope{Name: p.readName()}
	if next.Name == "" {
		return next
	}
	for p.match(abiTag) != "" {
		continue
	}
	if strings.HasPrefix(next.Name, "operator") && strings.HasPrefix(p.rest, " <") { // as in "operator<< <int>"
		p.skip(" ")
	}
	next.Arguments = p.group('<')
	next.Parameters = p.group('(')
	if next.Parameters != "" {
		next.Parameters += p.match(qualifiers)
	}
	return next
}

func (p *parser) readName() string {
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

	if unnamed := p.match(clangClosure); unnamed != "" {
		return "{lambda#" + strings.TrimPrefix(unnamed, "$_") + "}"
	}

	end := strings.IndexAny(p.rest, " *&:,<>()[]{}")
	if end < 0 {
		end = len(p.rest)
	}
	return p.take(end)
}

// readConversion reads the type of a conversion operator, up to its empty list of parameters.
func (p *parser) readConversion() string {
	end := 0
	for end < len(p.rest) && !strings.HasPrefix(p.rest[end:], "[abi:") && !startsLastParameters(p.rest[end:]) {
		length := groupLength(p.rest[end:])
		if length == 0 && startsGroup(p.rest[end:]) { // it is never closed
			break
		}
		end += max(1, length)
	}
	return WithoutTemplateArguments(p.take(end))
}

// startsLastParameters is false at the first "()" of "operator void (*)()()", which belongs to the type.
func startsLastParameters(text string) bool {
	return strings.HasPrefix(text, "()") && !strings.HasPrefix(text, "()()")
}

func (p *parser) take(length int) string {
	taken := p.rest[:length]
	p.rest = p.rest[length:]
	return taken
}

func (p *parser) skip(prefix string) (isThere bool) {
	p.rest, isThere = strings.CutPrefix(p.rest, prefix)
	return isThere
}

func (p *parser) match(pattern *regexp.Regexp) string {
	return p.take(len(pattern.FindString(p.rest)))
}

// group reads a pair of brackets with all between them, if the given bracket is next.
func (p *parser) group(opening byte) string {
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
		case c == 'o' && strings.IndexByte(WordCharacters, text[i-1]) < 0:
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

// WordCharacters are those of an identifier.
const WordCharacters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"
