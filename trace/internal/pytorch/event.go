package pytorch

import (
	"bytes"
	"math"
	"strconv"
)

// event is an item of traceEvents. Its texts keep their room from one to the next.
type event struct {
	isSpan          bool
	category        category
	name            []byte
	process, thread []byte
	start, length   int64
	hasTimes        bool
	arguments
}

// arguments are those that pathtune reads. A number that is missing is -1.
type arguments struct {
	correlation, device, stream int64
	// These are of a record of synchronisation.
	awaitedStream, recordCall int64
	// These are of communication.
	sequence, peer                    int64
	collective, groupName, groupRanks []byte
	inputs, shapes                    []byte
}

// category is what an event's "cat" says.
type category uint8

const (
	ignoredCategory category = iota
	kernelCategory
	copyCategory
	callCategory
	operatorCategory
	// oldOperatorCategory is that of 2021, which has annotations too.
	oldOperatorCategory
	annotationCategory
	pythonCategory
	recordCategory
	categories
)

func categoryNamed(name []byte) category {
	switch string(name) {
	case "cpu_op":
		return operatorCategory
	case "Operator":
		return oldOperatorCategory
	case "user_annotation":
		return annotationCategory
	case "python_function":
		return pythonCategory
	case "cuda_runtime", "cuda_driver", "Runtime", "xpu_runtime":
		return callCategory
	case "kernel", "Kernel":
		return kernelCategory
	case "gpu_memcpy", "gpu_memset", "Memcpy", "Memset":
		return copyCategory
	case "cuda_sync":
		return recordCategory
	}
	return ignoredCategory
}

func (p *parser) readEvent() {
	e := &p.event
	e.reset()
	hasStart, hasLength := false, false
	for isOpen := p.open('{'); isOpen && p.more(); {
		switch string(p.text()) {
		case "ph":
			e.isSpan = string(p.text()) == "X"
		case "cat":
			e.category = categoryNamed(p.text())
		case "name":
			e.name = append(e.name, p.text()...)
		case "pid":
			e.process = append(e.process, p.text()...)
		case "tid":
			e.thread = append(e.thread, p.text()...)
		case "ts":
			e.start, hasStart = nanoseconds(p.text())
		case "dur":
			e.length, hasLength = nanoseconds(p.text())
		case "args":
			p.readArguments()
		default:
			p.value()
		}
	}
	e.isSpan = e.isSpan && e.category != ignoredCategory
	e.hasTimes = hasStart && hasLength
}

func (e *event) reset() {
	*e = event{
		name:    e.name[:0],
		process: e.process[:0],
		thread:  e.thread[:0],
		arguments: arguments{
			correlation: -1, device: -1, stream: -1, awaitedStream: -1, recordCall: -1, sequence: -1, peer: -1,
			collective: e.collective[:0], groupName: e.groupName[:0], groupRanks: e.groupRanks[:0],
			inputs: e.inputs[:0], shapes: e.shapes[:0],
		},
	}
}

// readArguments passes over those of an operator or a function that is already known not to communicate. Those are most of a file.
func (p *parser) readArguments() {
	e := &p.event
	isOfHost := e.category >= operatorCategory && e.category <= pythonCategory
	if isOfHost && len(e.name) > 0 && !mayCommunicate(e.name) {
		p.value()
		return
	}

	for isOpen := p.open('{'); isOpen && p.more(); {
		switch string(p.text()) {
		case "correlation":
			e.correlation = p.id()
		case "device":
			e.device = p.id()
		case "stream":
			e.stream = p.id()
		case "wait_on_stream":
			e.awaitedStream = p.id()
		case "wait_on_cuda_event_record_corr_id":
			e.recordCall = p.id()
		case "Seq":
			e.sequence = p.id()
		case "Src Rank", "Dst Rank":
			e.peer = max(e.peer, p.id())
		case "Collective name":
			e.collective = append(e.collective, p.text()...)
		case "Process Group Name":
			e.groupName = append(e.groupName, p.text()...)
		case "Process Group Ranks":
			e.groupRanks = append(e.groupRanks, p.text()...)
		case "Concrete Inputs":
			e.inputs = append(e.inputs, p.value()...)
		case "Input Dims":
			e.shapes = append(e.shapes, p.value()...)
		default:
			p.value()
		}
	}
}

func mayCommunicate(name []byte) bool {
	return bytes.HasPrefix(name, []byte(issuePrefix)) || bytes.HasPrefix(name, []byte(glooPrefix))
}

// id returns -1 for any value but a whole number.
func (p *parser) id() int64 {
	if number, isWhole := wholeNumber(p.text()); isWhole {
		return number
	}
	return -1
}

func wholeNumber(text []byte) (_ int64, isWhole bool) {
	number, err := strconv.ParseInt(string(text), 10, 64)
	return number, err == nil
}

// latestMicroseconds keeps a sum of some times within 63 bits. It is in the year 2096.
const latestMicroseconds = 4e15

// nanoseconds reads a number of microseconds digit by digit, and drops what is finer. One with an exponent has lost those already.
func nanoseconds(text []byte) (_ int64, isTime bool) {
	digits, isNegative := bytes.CutPrefix(text, []byte("-"))
	var value int64
	unit := int64(microsecond)
	hasPoint := false
	for _, digit := range digits {
		switch {
		case digit == '.' && !hasPoint:
			hasPoint = true
		case digit < '0' || digit > '9' || !hasPoint && value > latestMicroseconds/10*microsecond:
			return roundedNanoseconds(text)
		case hasPoint:
			unit /= 10
			value += unit * int64(digit-'0')
		default:
			value = 10*value + unit*int64(digit-'0')
		}
	}
	if isNegative {
		value = -value
	}
	return value, len(digits) > 0
}

func roundedNanoseconds(text []byte) (_ int64, isTime bool) {
	value, err := strconv.ParseFloat(string(text), 64)
	return int64(math.Round(value * microsecond)), err == nil && math.Abs(value) <= latestMicroseconds
}
