package textfile

import (
	"encoding/json"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// UnmarshalLarge is json.Unmarshal for decoded text of hundreds of megabytes, on which it is several times as fast:
// it passes over the text once, and all strings share one copy of it.
//
// T is made of structs without tags, pointers, slices, strings, float64 and Name. Whatever else comes up, a fault of the text
// included, is left to encoding/json. So the result and the errors are always those of that package.
func UnmarshalLarge[T any](text []byte) (*T, error) {
	cursor := jsonCursor{text: string(text)}
	value := new(T)
	decoderOf(reflect.TypeFor[T]())(&cursor, reflect.ValueOf(value).Elem())
	cursor.skipSpace()
	if !cursor.hasGivenUp && cursor.at == len(cursor.text) {
		return value, nil
	}

	value = new(T)
	return value, json.Unmarshal([]byte(cursor.text), value)
}

// decoder reads the next value into a zero target.
type decoder func(c *jsonCursor, target reflect.Value)

// decoderOf looks at the type once, and not for each of millions of values.
func decoderOf(t reflect.Type) decoder {
	decode := nonNullDecoderOf(t)
	return func(c *jsonCursor, target reflect.Value) {
		if c.peek() == 'n' {
			c.word("null")
		} else {
			decode(c, target)
		}
	}
}

func nonNullDecoderOf(t reflect.Type) decoder {
	switch t {
	case reflect.TypeFor[string]():
		return func(c *jsonCursor, target reflect.Value) { target.SetString(c.string()) }
	case reflect.TypeFor[Name]():
		return func(c *jsonCursor, target reflect.Value) { target.SetString(c.stringOrNumber()) }
	case reflect.TypeFor[[]string]():
		return listDecoder[string]((*jsonCursor).string)
	case reflect.TypeFor[[]Name]():
		return listDecoder[Name]((*jsonCursor).stringOrNumber)
	case reflect.TypeFor[float64]():
		return decodeFloat
	}

	switch t.Kind() {
	case reflect.Struct:
		return structDecoder(t)
	case reflect.Slice:
		return sliceDecoder(t)
	case reflect.Pointer:
		decode := nonNullDecoderOf(t.Elem())
		return func(c *jsonCursor, target reflect.Value) {
			target.Set(reflect.New(t.Elem()))
			decode(c, target.Elem())
		}
	default:
		return func(c *jsonCursor, _ reflect.Value) { c.giveUp() }
	}
}

func decodeFloat(c *jsonCursor, target reflect.Value) {
	value, err := strconv.ParseFloat(c.number(), 64)
	if err != nil {
		c.giveUp()
	}
	target.SetFloat(value)
}

// listDecoder cuts many short lists of strings from one array, which saves an allocation for each.
func listDecoder[S ~string](next func(*jsonCursor) string) decoder {
	const stringsInAnArray = 4096 // a choice: enough to make allocating rare, and little to waste
	free := []S{}
	return func(c *jsonCursor, target reflect.Value) {
		if cap(free) == 0 {
			free = make([]S, 0, stringsInAnArray)
		}
		for hasMore := c.open('[', ']'); hasMore; hasMore = c.more(']') {
			free = append(free, S(next(c)))
		}
		list, _ := reflect.TypeAssert[*[]S](target.Addr())
		*list = slices.Clip(free)
		free = free[len(free):]
	}
}

func sliceDecoder(t reflect.Type) decoder {
	decode := decoderOf(t.Elem())
	return func(c *jsonCursor, target reflect.Value) {
		target.Set(reflect.MakeSlice(t, 0, 0))
		for hasMore := c.open('[', ']'); hasMore; hasMore = c.more(']') {
			length := target.Len()
			if length == target.Cap() {
				target.Grow(length + 1) // Doubling copies far less than append's growth by a quarter.
			}
			target.SetLen(length + 1)
			decode(c, target.Index(length))
		}
	}
}

func structDecoder(t reflect.Type) decoder {
	fields := slices.DeleteFunc(reflect.VisibleFields(t), func(f reflect.StructField) bool { return f.Anonymous || !f.IsExported() })
	names := make([]string, len(fields))
	decoders := make([]decoder, len(fields))
	for i, field := range fields {
		names[i] = field.Name
		decoders[i] = decoderOf(field.Type)
	}

	return func(c *jsonCursor, target reflect.Value) {
		for hasMore := c.open('{', '}'); hasMore; hasMore = c.more('}') {
			key := c.key()
			i := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, key) })
			if i < 0 {
				c.skipValue(0)
				continue
			}
			field := target.FieldByIndex(fields[i].Index)
			if !field.IsZero() { // The key comes twice, and encoding/json has its own way to merge the two.
				c.giveUp()
			}
			decoders[i](c, field)
		}
	}
}
