package graphfile

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"

	"github.com/pathtune/pathtune/internal/base/textfile"
	"github.com/pathtune/pathtune/trace/internal/ingest"
)

// document is a parsed file whose items remember where they stand.
type document struct {
	path string
	text []byte

	header
	functions []*located[function]
	calls     []*located[call]
	tasks     []*located[task]
	edges     []*located[edge]
	waits     []*located[edge]
	traffic   []*located[ingest.Traffic]
	farms     []*located[[]name]

	keyOffsets  map[string]int64 // for the keys of the outermost object
	unknownKeys []string         // at any depth, each in quotes
}

// located is an item of a list, with the offset at which it starts in the text.
// Lists hold pointers to these, since a task is large, and would be copied each time that its list grows.
type located[T any] struct {
	item   T
	offset int64
}

func (d *document) errorAt(offset int64, format string, args ...any) error {
	before := d.text[:min(offset, int64(len(d.text)))]
	line := 1 + bytes.Count(before, []byte("\n"))
	return fmt.Errorf("%s:%d: %w", d.path, line, fmt.Errorf(format, args...))
}

func (d *document) errorAtKey(key, format string, args ...any) error {
	return d.errorAt(d.keyOffsets[key], format, args...)
}

// parser fills a document, key by key.
type parser struct {
	*document
	decoder *json.Decoder
}

func parse(path string, text []byte) (*document, error) {
	// The decoder tells poorly where the syntax is wrong, so that is checked first.
	if !json.Valid(text) {
		return nil, textfile.JSONError(path, text, json.Unmarshal(text, &struct{}{}))
	}

	p := parser{
		document: &document{path: path, text: text, keyOffsets: map[string]int64{}},
		decoder:  json.NewDecoder(bytes.NewReader(text)),
	}
	p.decoder.DisallowUnknownFields()
	if token, err := p.decoder.Token(); err != nil || token != json.Delim('{') {
		return nil, p.errorAt(0, "a graph file is one JSON object")
	}

	for p.decoder.More() {
		key, err := p.parseKey()
		if err != nil {
			return nil, err
		}
		if err := p.parseValue(key); err != nil {
			return nil, err
		}
	}
	if p.Version == nil {
		return nil, p.errorAt(0, `this is not a pathtune graph file: it lacks "pathtune": %d`, version)
	}
	return p.document, nil
}

func (p parser) parseKey() (string, error) {
	token, err := p.decoder.Token()
	if err != nil {
		return "", err
	}

	key := strings.ToLower(fmt.Sprint(token))
	offset := p.decoder.InputOffset()
	if _, isRepeated := p.keyOffsets[key]; isRepeated {
		return "", p.errorAt(offset, "the key %q comes twice", key)
	}
	p.keyOffsets[key] = offset
	return key, nil
}

func (p parser) parseValue(key string) error {
	switch key {
	case "pathtune":
		return p.parseVersion(key)
	case "functions":
		return parseList(p, key, &p.functions)
	case "calls":
		return parseList(p, key, &p.calls)
	case "tasks":
		return parseList(p, key, &p.tasks)
	case "edges":
		return parseList(p, key, &p.edges)
	case "waits":
		return parseList(p, key, &p.waits)
	case "traffic":
		return parseList(p, key, &p.traffic)
	case "farms":
		return parseList(p, key, &p.farms)
	}

	// Any other key is one of the header's, if a field has it as its tag.
	for field, value := range reflect.ValueOf(&p.header).Elem().Fields() {
		if tag, _, _ := strings.Cut(field.Tag.Get("json"), ","); tag == key {
			_, err := p.decode(key, value.Addr().Interface())
			return err
		}
	}
	p.unknownKeys = append(p.unknownKeys, strconv.Quote(key))
	return p.decoder.Decode(&json.RawMessage{})
}

// parseVersion refuses a newer file at once, before its keys can give errors that would mislead.
func (p parser) parseVersion(key string) error {
	offset, err := p.decode(key, &p.Version)
	if err != nil || p.Version == nil {
		return err
	}

	stated := *p.Version
	if stated < 1 || stated > version || stated != math.Trunc(stated) {
		return p.errorAt(offset, "the file has format version %v, and this pathtune reads versions 1 to %d", stated, version)
	}
	return nil
}

func parseList[T any](p parser, key string, list *[]*located[T]) error {
	token, err := p.decoder.Token()
	if err != nil || token == nil { // null is an empty list
		return err
	}
	if token != json.Delim('[') {
		return p.errorAt(p.decoder.InputOffset(), "%q must be a list", key)
	}

	for p.decoder.More() {
		next := &located[T]{}
		next.offset, err = p.decode(key, &next.item)
		if err != nil {
			return err
		}
		*list = append(*list, next)
	}
	_, err = p.decoder.Token() // the closing bracket
	return err
}

// decode reads the next value into a pointer, and returns the offset at which it starts. The key is for messages.
func (p parser) decode(key string, pointer any) (int64, error) {
	const betweenValues = " \t\r\n,:"
	fromValueOn := bytes.TrimLeft(p.text[p.decoder.InputOffset():], betweenValues)
	start := int64(len(p.text) - len(fromValueOn))

	err := p.decoder.Decode(pointer)
	if err == nil {
		return start, nil
	}

	// An unknown key may be a typing error, and gets a warning. It may also hide a real error, so the value is decoded
	// again without minding it. Package json has no type for this error.
	if unknown, isUnknownKey := strings.CutPrefix(err.Error(), "json: unknown field "); isUnknownKey {
		p.unknownKeys = append(p.unknownKeys, unknown)
		err = json.Unmarshal(p.text[start:p.decoder.InputOffset()], pointer)
	}

	if wrongType, isWrongType := errors.AsType[*json.UnmarshalTypeError](err); isWrongType {
		innermostKey := cmp.Or(embeddedStructs.Replace(wrongType.Field), key)
		return start, p.errorAt(start, "%q needs %s where it has the JSON %s", innermostKey, describeType(wrongType.Type), wrongType.Value)
	}
	if err != nil {
		return start, p.errorAt(start, "%w", err)
	}
	return start, nil
}

// embeddedStructs removes from a path of keys what package json puts there, and the file does not have.
var embeddedStructs = strings.NewReplacer("Spec.", "", "resourceUse.", "")

func describeType(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Float64:
		return "a finite number"
	case reflect.Int, reflect.Int32, reflect.Int64:
		return "a whole number"
	case reflect.Bool:
		return "true or false"
	case reflect.Slice:
		return "a list"
	case reflect.Map, reflect.Struct:
		return "an object"
	}
	return "text"
}
