package textfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
)

// JSONError turns an error of encoding/json about a text into one for the user, with the line where that is known.
func JSONError(name string, text []byte, err error) error {
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("%s:%d: not valid JSON: %w", name, lineAt(text, syntax.Offset-1), err)
	}
	if wrongType, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		key := strings.ToLower(wrongType.Field)
		return fmt.Errorf("%s:%d: %q cannot be a JSON %s", name, lineAt(text, wrongType.Offset), key, wrongType.Value)
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return fmt.Errorf("%s:%d: the file is empty or cut short", name, lineAt(text, int64(len(text))))
	}
	return fmt.Errorf("%s: %s", name, strings.Replace(err.Error(), "json: unknown field", "unknown key", 1))
}

func lineAt(text []byte, offset int64) int {
	offset = min(max(offset, 0), int64(len(text)))
	return 1 + bytes.Count(text[:offset], []byte("\n"))
}

// Name is a string that may be typed as a number, as in "processor": 0.
type Name string

// UnmarshalJSON takes a number or a string.
func (n *Name) UnmarshalJSON(data []byte) error {
	isNumber := data[0] == '-' || data[0] >= '0' && data[0] <= '9'
	switch {
	case isNumber:
		*n = Name(data)
	case data[0] == '"' && bytes.IndexByte(data, '\\') < 0:
		// Decoding each of millions of ids once more takes seconds, and a string without escapes needs none.
		*n = Name(data[1 : len(data)-1])
	default:
		return json.Unmarshal(data, (*string)(n))
	}
	return nil
}
