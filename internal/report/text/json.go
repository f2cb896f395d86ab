package text

import (
	"bytes"
	"encoding/json"
	"io"
	"strings"

	"github.com/pathtune/pathtune/internal/base/printable"
)

// WriteJSON writes a value with indentation. It leaves < and > as they are, since C++ names are full of them.
func WriteJSON(w io.Writer, value any) error {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return err
	}
	_, err := w.Write(printable.JSON(encoded.Bytes()))
	return err
}

// JSONString returns a string as WriteJSON has it.
func JSONString(value string) string {
	var encoded strings.Builder
	_ = WriteJSON(&encoded, value) // Neither a string nor a Builder can fail.
	return strings.TrimSuffix(encoded.String(), "\n")
}

// OrEmpty makes a missing list an empty one, which JSON writes as [] and not as null.
func OrEmpty[T any](items []T) []T {
	if items == nil {
		return []T{}
	}
	return items
}

// OrNull makes a zero value a nil pointer, which JSON writes as null.
func OrNull[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}
