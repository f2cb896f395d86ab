package textfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
)

// JSONError words a fault of decoding text, with its line where that is known.
func JSONError(name string, text []byte, err error) error {
	lineAt := func(offset int64) int {
		return 1 + bytes.Count(text[:min(max(offset, 0), int64(len(text)))], []byte("\n"))
	}
	var syntax *json.SyntaxError
	var wrongType *json.UnmarshalTypeError
	switch {
	case errors.As(err, &syntax):
		return fmt.Errorf("%s:%d: not valid JSON: %w", name, lineAt(syntax.Offset-1), err)
	case errors.As(err, &wrongType):
		return fmt.Errorf("%s:%d: %q cannot be a JSON %s", name, lineAt(wrongType.Offset), strings.ToLower(wrongType.Field), wrongType.Value)
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return fmt.Errorf("%s:%d: the file is empty or cut short", name, lineAt(int64(len(text))))
	}
	return fmt.Errorf("%s: %s", name, strings.Replace(err.Error(), "json: unknown field", "unknown key", 1))
}

// Name is a string that may be typed as a number, as in "processor": 0.
type Name string

// UnmarshalJSON takes either.
func (n *Name) UnmarshalJSON(data []byte) error {
	switch {
	case data[0] == '-' || data[0] >= '0' && data[0] <= '9':
		*n = Name(data)
	case data[0] == '"' && bytes.IndexByte(data, '\\') < 0: // decoding each of millions of ids once more takes seconds
		*n = Name(data[1 : len(data)-1])
	default:
		return json.Unmarshal(data, (*string)(n))
	}
	return nil
}
