package graphfile

import (
	"encoding/json"
	"reflect"
	"strconv"
)

// number is a float64 that refuses null. Tools write that for a value that is missing, and in a list or a map
// package json would silently make it 0.
type number float64

// UnmarshalJSON gets one valid JSON value.
func (n *number) UnmarshalJSON(text []byte) error {
	if string(text) == "null" {
		return &json.UnmarshalTypeError{Value: "null", Type: reflect.TypeFor[number]()}
	}
	value, err := strconv.ParseFloat(string(text), 64)
	if err != nil {
		return json.Unmarshal(text, (*float64)(n)) // for its error
	}
	*n = number(value)
	return nil
}

// convertList converts between number and float64. Like convertMap, it keeps nil.
func convertList[To, From ~float64](list []From) []To {
	if list == nil {
		return nil
	}
	converted := make([]To, len(list))
	for i, value := range list {
		converted[i] = To(value)
	}
	return converted
}

func convertMap[To, From ~float64](values map[string]From) map[string]To {
	if values == nil {
		return nil
	}
	converted := make(map[string]To, len(values))
	for key, value := range values {
		converted[key] = To(value)
	}
	return converted
}
