package pytorch

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/pathtune/pathtune/internal/base/textfile"
)

// parser streams one file.
type parser struct {
	decoder *jsontext.Decoder
	rank    *rank
	event   event
	// err is the first fault. After that, reading gives nothing, so that it is checked once for a whole event.
	err error
}

// distributedInfo is the key of that name.
type distributedInfo struct {
	Rank      *int           `json:"rank"`
	WorldSize int            `json:"world_size"`
	Groups    []processGroup `json:"pg_config"`
}

type processGroup struct {
	Name    textfile.Name `json:"pg_name"`
	Backend string        `json:"backend_config"`
	// Ranks is empty in some versions for the group of all.
	Ranks []int `json:"ranks"`
}

// readAhead is how many bytes the decoder asks for at once. By itself it asks for 4 KiB.
const readAhead = 1 << 20

func parse(ctx context.Context, path string, content io.Reader) (*rank, error) {
	p := &parser{rank: newRank(path)}
	text := textfile.Streamed(content, readAhead)
	p.decoder = jsontext.NewDecoder(text, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	for isOpen := p.open('{'); isOpen && p.more(); {
		switch string(p.text()) {
		case "traceEvents":
			p.readEvents(ctx)
		case "distributedInfo":
			p.readDistributedInfo()
		case "baseTimeNanoseconds":
			p.rank.baseTime, _ = wholeNumber(p.text())
		case "host_name":
			p.rank.host = string(p.text())
		default:
			p.value()
		}
	}

	if p.err != nil {
		return nil, describeFault(path, p.err)
	}
	return p.rank, nil
}

func describeFault(path string, err error) error {
	syntax, isSyntax := errors.AsType[*jsontext.SyntacticError](err)
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF):
		return fmt.Errorf("%s: the file is cut short; its events are not in order of time, so no part of the run is whole", path)
	case isSyntax:
		return fmt.Errorf("%s: byte %d: not valid JSON: %w", path, syntax.ByteOffset, syntax.Err)
	}
	return fmt.Errorf("%s: %w", path, err)
}

func (p *parser) readDistributedInfo() {
	if text := p.value(); p.err == nil && json.Unmarshal(text, &p.rank.info) != nil {
		p.fail("distributedInfo does not have the rank and the groups as the profiler writes them")
	}
}

// eventsBetweenChecks is how often reading looks for a cancellation, which is every few milliseconds.
const eventsBetweenChecks = 1 << 12

func (p *parser) readEvents(ctx context.Context) {
	for isOpen := p.open('['); isOpen && p.more(); {
		p.rank.events++
		if p.rank.events%eventsBetweenChecks == 0 && ctx.Err() != nil {
			p.err = ctx.Err()
		}
		p.readEvent()
		if p.err != nil || !p.event.isSpan {
			continue
		}
		if err := p.rank.add(&p.event); err != nil {
			p.fail(err.Error())
		}
	}
}

func (p *parser) fail(cause string) {
	if p.err == nil {
		p.err = fmt.Errorf("byte %d: %s", p.decoder.InputOffset(), cause)
	}
}

// open enters an object or an array, and reports whether there is one. It passes over any other value.
func (p *parser) open(kind jsontext.Kind) bool {
	if p.err != nil || p.decoder.PeekKind() != kind {
		p.value()
		return false
	}
	_, p.err = p.decoder.ReadToken()
	return p.err == nil
}

// more reports whether another item follows, and otherwise leaves the object or the array.
func (p *parser) more() bool {
	if p.err != nil {
		return false
	}
	if kind := p.decoder.PeekKind(); kind == '}' || kind == ']' || kind == 0 {
		_, p.err = p.decoder.ReadToken()
		return false
	}
	return true
}

// value returns the next as it is written. It holds until the next is read.
func (p *parser) value() (value jsontext.Value) {
	if p.err == nil {
		value, p.err = p.decoder.ReadValue()
	}
	return value
}

// text is value without the quotes of a string. It keeps the escapes.
func (p *parser) text() []byte {
	value := p.value()
	if len(value) >= len(`""`) && value[0] == '"' {
		return value[1 : len(value)-1]
	}
	return value
}
