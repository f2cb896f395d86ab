package spool

import (
	"reflect"
	"testing"
)

func TestPythonsNamesAreDecoded(t *testing.T) {
	var names Names
	for _, line := range []string{
		"pycode 5 1 1 1 66 66 ", // before any interpreter
		"python 12 /my folder",
		"pycode 7 30 1 2 e974e9 2f00c003ffdc 8000",
		"pycode 8 1 4 1 0df40100 61 ",
		"pycode 9 1 1 1 6 61 ",
		"pycode 10 1 1 1 66",
	} {
		names.add(line)
	}
	want := &Python{Minor: 12, Folder: "/my folder", Codes: map[uint64]PythonCode{
		7: {Name: "été", File: "/π\xff", FirstLine: 30, LineTable: []byte{0x80, 0}},
		8: {Name: "\U0001f40d", File: "a", FirstLine: 1, LineTable: []byte{}},
	}}
	if !reflect.DeepEqual(names.Python, want) {
		t.Errorf("got %+v, want %+v", names.Python, want)
	}
}

func FuzzPythonsNames(f *testing.F) {
	f.Add("7 30 1 2 e974e9 2f00c003ffdc 8000")
	f.Fuzz(func(t *testing.T, text string) {
		names := Names{Python: &Python{Codes: map[uint64]PythonCode{}}}
		names.addPythonCode(text)
		for _, code := range names.Python.Codes {
			if 2*len(code.LineTable) > len(text) {
				t.Errorf("%q gives a table of %d bytes", text, len(code.LineTable))
			}
		}
	})
}
