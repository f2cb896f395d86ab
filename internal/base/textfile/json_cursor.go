package textfile

import (
	"encoding/json"
	"strings"
)

// jsonCursor goes through JSON token by token. At anything that it does not expect it gives up, and is then at the end of the text.
type jsonCursor struct {
	text       string
	at         int
	hasGivenUp bool
}

func (c *jsonCursor) giveUp() {
	c.hasGivenUp = true
	c.at = len(c.text)
}

func (c *jsonCursor) skipSpace() {
	at := c.at
	for at < len(c.text) && (c.text[at] == ' ' || c.text[at] == '\n' || c.text[at] == '\t' || c.text[at] == '\r') {
		at++
	}
	c.at = at
}

// peek returns the first byte of the next token, or 0 at the end.
func (c *jsonCursor) peek() byte {
	c.skipSpace()
	if c.at == len(c.text) {
		return 0
	}
	return c.text[c.at]
}

func (c *jsonCursor) expect(mark byte) {
	if c.peek() == mark {
		c.at++
	} else {
		c.giveUp()
	}
}

// open enters an array or an object, and reports whether it has an item.
func (c *jsonCursor) open(opening, closing byte) bool {
	c.expect(opening)
	if c.peek() == closing {
		c.at++
		return false
	}
	return !c.hasGivenUp
}

// more reports whether another item follows, and otherwise leaves the array or object.
func (c *jsonCursor) more(closing byte) bool {
	if c.peek() == ',' {
		c.at++
		return true
	}
	c.expect(closing)
	return false
}

func (c *jsonCursor) key() string {
	key := c.string()
	c.expect(':')
	return key
}

func (c *jsonCursor) string() string {
	c.expect('"')
	text := c.text
	first := c.at
	hasEscapes := false
	for at := first; at < len(text) && text[at] >= ' '; at++ {
		switch text[at] {
		case '\\':
			hasEscapes = true
			at++
		case '"':
			c.at = at + 1
			if hasEscapes {
				return c.unescaped(text[first-1 : at+1])
			}
			return text[first:at]
		}
	}
	c.giveUp()
	return ""
}

func (c *jsonCursor) unescaped(quoted string) string {
	var plain string
	if json.Unmarshal([]byte(quoted), &plain) != nil {
		c.giveUp()
	}
	return plain
}

// number returns a number as it is written.
func (c *jsonCursor) number() string {
	c.skipSpace()
	first := c.at
	c.accept("-")
	if !c.accept("0") {
		c.digits()
	}
	if c.accept(".") {
		c.digits()
	}
	if c.accept("e") || c.accept("E") {
		if !c.accept("+") {
			c.accept("-")
		}
		c.digits()
	}
	return c.text[first:c.at]
}

// digits passes one or more.
func (c *jsonCursor) digits() {
	first := c.at
	for c.at < len(c.text) && c.text[c.at] >= '0' && c.text[c.at] <= '9' {
		c.at++
	}
	if c.at == first {
		c.giveUp()
	}
}

// accept passes the given text if that comes next.
func (c *jsonCursor) accept(text string) bool {
	isNext := strings.HasPrefix(c.text[c.at:], text)
	if isNext {
		c.at += len(text)
	}
	return isNext
}

func (c *jsonCursor) word(word string) {
	if !c.accept(word) {
		c.giveUp()
	}
}

func (c *jsonCursor) stringOrNumber() string {
	if c.peek() == '"' {
		return c.string()
	}
	return c.number()
}

// skipValue checks a value as it passes it.
func (c *jsonCursor) skipValue(depth int) {
	if depth > deepestNesting {
		c.giveUp()
	}
	switch c.peek() {
	case '{':
		for hasMore := c.open('{', '}'); hasMore; hasMore = c.more('}') {
			c.key()
			c.skipValue(depth + 1)
		}
	case '[':
		for hasMore := c.open('[', ']'); hasMore; hasMore = c.more(']') {
			c.skipValue(depth + 1)
		}
	case 't':
		c.word("true")
	case 'f':
		c.word("false")
	case 'n':
		c.word("null")
	default:
		c.stringOrNumber()
	}
}
