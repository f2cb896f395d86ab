package spool

import (
	"encoding/hex"
	"fmt"
	"strings"
	"unicode/utf8"
)

// Python is the CPython of a process, as pmpi/python.c and pmpi/python_code.c note it.
type Python struct {
	// Minor is that of the version 3.x, or 0 if the recorder does not understand this interpreter.
	Minor  int
	Folder string // in which the process began
	Codes  map[uint64]PythonCode
}

// PythonCode is a code object: a function, a module, a class's body, a lambda or a comprehension.
type PythonCode struct {
	Name      string // qualified from 3.11
	File      string
	FirstLine int
	LineTable []byte // in the version's own encoding
}

// PythonFrame is a word of a call path that stands for a frame of CPython.
type PythonFrame struct {
	Code        uint64 // a key of Python.Codes, unless the frame could not be read
	Instruction int    // in units of two bytes
}

// The parts of a frame's word, as pmpi/python.h has them.
const (
	pythonTag       = 0b01
	codeBits        = 40
	instructionBits = 22
)

// PythonFrameOf reports whether a word of a call path is a Python frame, and which.
func PythonFrameOf(word uint64) (frame PythonFrame, isPython bool) {
	frame.Code = word >> instructionBits & (1<<codeBits - 1)
	frame.Instruction = int(word & (1<<instructionBits - 1))
	return frame, word>>(codeBits+instructionBits) == pythonTag
}

func (n *Names) addPython(text string) {
	python := &Python{Codes: map[uint64]PythonCode{}}
	if _, err := fmt.Sscan(text, &python.Minor); err == nil {
		_, python.Folder, _ = strings.Cut(text, " ")
		n.Python = python
	}
}

// addPythonCode takes four numbers, and then the name, the file and the line table in hexadecimal. Those may be empty.
func (n *Names) addPythonCode(text string) {
	const (
		numbers = 4
		texts   = 3
	)
	var number uint64
	var firstLine int32
	var nameWidth, fileWidth uint8
	_, err := fmt.Sscan(text, &number, &firstLine, &nameWidth, &fileWidth)
	fields := strings.Split(text, " ")
	if err != nil || len(fields) != numbers+texts || n.Python == nil {
		return
	}

	var contents [texts][]byte
	for i := range contents {
		contents[i], err = hex.DecodeString(fields[numbers+i])
		if err != nil {
			return
		}
	}
	n.Python.Codes[number] = PythonCode{
		Name:      pythonString(contents[0], int(nameWidth)),
		File:      pythonString(contents[1], int(fileWidth)),
		FirstLine: int(firstLine),
		LineTable: contents[2],
	}
}

// pythonString decodes characters of a fixed width, as PEP 393 stores them.
func pythonString(data []byte, width int) string {
	// By PEP 383, these stand for the bytes of a file's name that are not valid in its encoding.
	const (
		firstEscape = 0xdc80
		lastEscape  = 0xdcff
	)
	var text []byte
	for ; width > 0 && len(data) >= width; data = data[width:] {
		var character rune
		for i, part := range data[:width] {
			character |= rune(part) << (8 * i)
		}
		if firstEscape <= character && character <= lastEscape {
			text = append(text, byte(character))
		} else {
			text = utf8.AppendRune(text, character)
		}
	}
	return string(text)
}
