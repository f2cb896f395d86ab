package graphfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/pathtune/pathtune/internal/base/textfile"
	"github.com/pathtune/pathtune/trace/internal/ingest"
)

// document is a parsed file whose items remember where they stand.
type document struct {
	path string
	data []byte
	header
	functions   []located[function]
	calls       []located[call]
	tasks       []located[task]
	edges       []located[edge]
	farms       []located[[]name]
	traffic     []located[ingest.Traffic]
	waits       []located[edge]
	keyOffsets  map[string]int64
	unknownKeys []string
}

type located[T any] struct {
	item   T
	offset int64
}

func (d *document) errorAt(offset int64, format string, args ...any) error {
	line := 1 + bytes.Count(d.data[:min(offset, int64(len(d.data)))], []byte("\n"))
	return fmt.Errorf("%s:%d: %s", d.path, line, fmt.Sprintf(format, args...))
}

func parse(path string, data []byte) (*document, error) {
	d := &document{path: path, data: data, keyOffsets: map[string]int64{}}
	if !json.Valid(data) {
		return nil, textfile.JSONError(path, data, json.Unmarshal(data, &struct{}{}))
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	if token, err := decoder.Token(); err != nil || token != json.Delim('{') {
		return nil, d.errorAt(0, "a graph file is one JSON object")
	}
	for decoder.More() {
		token, err := decoder.Token()
		if err != nil {
			return nil, err
		}
		key := strings.ToLower(fmt.Sprint(token))
		if _, repeated := d.keyOffsets[key]; repeated {
			return nil, d.errorAt(decoder.InputOffset(), "the key %q comes twice", key)
		}
		d.keyOffsets[key] = decoder.InputOffset()
		if err := d.parseValue(decoder, key); err != nil {
			return nil, err
		}
	}
	if d.Version == nil {
		return nil, d.errorAt(0, `this is not a pathtune graph file: it lacks "pathtune": %d`, version)
	}
	return d, nil
}

func (d *document) parseValue(decoder *json.Decoder, key string) error {
	switch key {
	case "pathtune":
		offset, err := decode(d, decoder, key, &d.Version)
		if err == nil && d.Version != nil && *d.Version != 1 && *d.Version != version {
			err = d.errorAt(offset, "the file has format version %v, and this pathtune reads versions 1 to %d", *d.Version, version)
		}
		return err
	case "unit":
		return decodeValue(d, decoder, key, &d.Unit)
	case "pinned":
		return decodeValue(d, decoder, key, &d.Pinned)
	case "origin":
		return decodeValue(d, decoder, key, &d.Origin)
	case "processors":
		return decodeValue(d, decoder, key, &d.Processors)
	case "locations":
		return decodeValue(d, decoder, key, &d.Locations)
	case "platform":
		return decodeValue(d, decoder, key, &d.Platform)
	case "limits":
		return decodeValue(d, decoder, key, &d.Limits)
	case "engine":
		return decodeValue(d, decoder, key, &d.Engine)
	case "models":
		return decodeValue(d, decoder, key, &d.Models)
	case "files":
		return decodeValue(d, decoder, key, &d.Files)
	case "resources":
		return decodeValue(d, decoder, key, &d.Resources)
	case "farms":
		return decodeList(d, decoder, key, &d.farms)
	case "traffic":
		return decodeList(d, decoder, key, &d.traffic)
	case "waits":
		return decodeList(d, decoder, key, &d.waits)
	case "functions":
		return decodeList(d, decoder, key, &d.functions)
	case "calls":
		return decodeList(d, decoder, key, &d.calls)
	case "tasks":
		return decodeList(d, decoder, key, &d.tasks)
	case "edges":
		return decodeList(d, decoder, key, &d.edges)
	}
	d.unknownKeys = append(d.unknownKeys, strconv.Quote(key))
	return decoder.Decode(&json.RawMessage{})
}

func decodeValue[T any](d *document, decoder *json.Decoder, key string, value *T) error {
	_, err := decode(d, decoder, key, value)
	return err
}

func decodeList[T any](d *document, decoder *json.Decoder, key string, list *[]located[T]) error {
	token, err := decoder.Token()
	if err != nil || token == nil {
		return err
	}
	if token != json.Delim('[') {
		return d.errorAt(decoder.InputOffset(), "%q must be a list", key)
	}
	for decoder.More() {
		var next located[T]
		if next.offset, err = decode(d, decoder, key, &next.item); err != nil {
			return err
		}
		*list = append(*list, next)
	}
	_, err = decoder.Token()
	return err
}

// decode reads the next value and returns where it starts. An unknown key is noted, since it may be a typing error.
func decode[T any](d *document, decoder *json.Decoder, key string, value *T) (int64, error) {
	start := int64(len(d.data) - len(bytes.TrimLeft(d.data[decoder.InputOffset():], " \t\r\n,:")))
	err := decoder.Decode(value)
	if err == nil {
		return start, nil
	}
	if unknown, found := strings.CutPrefix(err.Error(), "json: unknown field "); found {
		d.unknownKeys = append(d.unknownKeys, unknown)
		err = json.Unmarshal(d.data[start:decoder.InputOffset()], value)
	}
	var wrongType *json.UnmarshalTypeError
	switch {
	case errors.As(err, &wrongType):
		if wrongType.Field != "" {
			key = wrongType.Field
		}
		return start, d.errorAt(start, "%q needs %s where it has the JSON %s", key, describeType(wrongType.Type), wrongType.Value)
	case err != nil:
		return start, d.errorAt(start, "%v", err)
	}
	return start, nil
}

func describeType(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Float64:
		return "a finite number"
	case reflect.Int, reflect.Int64:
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
