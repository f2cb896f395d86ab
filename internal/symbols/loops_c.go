package symbols

import (
	"regexp"
	"strings"
)

var cToken = regexp.MustCompile(`(?s)` + strings.Join([]string{
	`//[^\n]*|/\*.*?\*/`,                             // a comment
	`#(?:\\\r?\n|/\*.*?\*/|[^\n])*`,                  // a directive
	`R"\(.*?\)"|"(?:\\.|[^"\n])*"|'(?:\\.|[^'\n])*'`, // a string or a character
	`\d[\w']*|\w+|\S`,                                // a number, a word or a sign
}, "|"))

type token struct {
	text string
	line int
	// end is the index after the token, or after all that it brackets.
	end int
}

// cText is a file of C or C++, which is read without its macros, and with all branches of its conditionals.
type cText []token

// loopsInC returns nothing if the brackets do not pair up, as where two branches of a conditional each open one.
func loopsInC(text string) []textLoop {
	tokens := tokensOfC(text)
	if !tokens.pairBrackets() {
		return nil
	}

	var loops []textLoop
	endsDo := map[int]bool{}
	for i, next := range tokens {
		if next.text == "do" {
			endsDo[tokens.endOfStatement(i+1, 0)] = true
		}
		if next.text == "for" || next.text == "do" || next.text == "while" && !endsDo[i] {
			loops = append(loops, textLoop{first: next.line, last: tokens.at(tokens.endOfStatement(i, 0) - 1).line})
		}
	}
	return loops
}

func tokensOfC(text string) cText {
	var tokens cText
	line := 1
	counted := 0
	for _, match := range cToken.FindAllStringIndex(text, -1) {
		line += strings.Count(text[counted:match[0]], "\n")
		counted = match[0]
		word := text[match[0]:match[1]]
		if word[0] != '#' && !strings.HasPrefix(word, "//") && !strings.HasPrefix(word, "/*") {
			tokens = append(tokens, token{text: word, line: line, end: len(tokens) + 1})
		}
	}
	return tokens
}

func (c cText) pairBrackets() bool {
	var open []int
	for i, next := range c {
		switch next.text {
		case "(", "{":
			open = append(open, i)
		case ")", "}":
			if len(open) == 0 {
				return false
			}
			c[open[len(open)-1]].end = i + 1
			open = open[:len(open)-1]
		}
	}
	return len(open) == 0
}

// at returns an empty token past the end.
func (c cText) at(i int) token {
	if i >= len(c) {
		return token{end: i}
	}
	return c[i]
}

// endOfStatement returns the index after the statement that begins at an index, and is nested in some others without braces.
func (c cText) endOfStatement(i, depth int) int {
	const deepest = 256 // what the C++ standard suggests that compilers allow
	if depth > deepest {
		return i
	}
	switch c.at(i).text {
	case "{":
		return c.at(i).end
	case "for", "while", "switch", "_Pragma":
		return c.endOfStatement(c.at(i+1).end, depth+1)
	case "do":
		return c.endOfSimpleStatement(c.endOfStatement(i+1, depth+1))
	case "if":
		if c.at(i+1).text == "constexpr" {
			i++
		}
		end := c.endOfStatement(c.at(i+1).end, depth+1)
		if c.at(end).text == "else" {
			return c.endOfStatement(end+1, depth+1)
		}
		return end
	}
	return c.endOfSimpleStatement(i)
}

// endOfSimpleStatement also ends one at a block that ends its line, as after a macro that stands for a loop.
func (c cText) endOfSimpleStatement(i int) int {
	for ; i < len(c) && c[i].text != "}"; i = c[i].end {
		end := c[i].end
		if c[i].text == ";" || c[i].text == "{" && c.at(end).line > c[end-1].line {
			return end
		}
	}
	return i
}
