package symbols

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/internal/testenv"
)

func stripped(t *testing.T, path string) string {
	t.Helper()
	bare := filepath.Join(t.TempDir(), "pw.x")
	runScript(t, fmt.Sprintf("strip %q -o %q", path, bare))
	return bare
}

func TestAStrippedFileIsSplitWhereItsSymbolsWere(t *testing.T) {
	for _, command := range []string{"gcc -O2 calls.c", "clang -O2 -no-pie calls.c", "g++ -O0 -shared -fPIC closures.cpp"} {
		path := compile(t, command)
		table := open(t, stripped(t, path))
		checked := 0
		for _, s := range open(t, path).symbols {
			if symbolAt(table.symbols, s.start).name != "" {
				continue
			}
			checked++
			for _, address := range []uint64{s.start, s.end - 1} {
				got := table.At(address)[0]
				if want := fmt.Sprintf("pw.x+%#x", s.start); got.Name != want || !got.Build.IsUnnamed {
					t.Errorf("%s: %s is %+v, want %s", command, s.name, got, want)
				}
			}
		}
		if got := table.At(2)[0]; checked < 3 || got.Name != "(code in pw.x)" || !got.Build.IsUnnamed {
			t.Errorf("%s: %d functions were checked, and what no table covers is %+v", command, checked, got)
		}
	}
}

func TestANameByAddressFitsAReport(t *testing.T) {
	got := nameByAddress("_multiarray_umath.cpython-311-x86_64-linux-gnu.so.1.24.2", 0x1a2b30)
	if want := "_multiarray_umath.cpython-311-x86_64-linux-gnu.so.1+0x1a2b30"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestCallsAndStubsAreNamedAfterTheirImports(t *testing.T) {
	for _, flags := range []string{"", "-no-pie -Wl,-z,now"} {
		path := compile(t, "gcc -O2 calls.c "+flags)
		table := open(t, path)
		var called, stubs []string
		for _, s := range table.symbols {
			for address := s.start; address <= s.end && s.name != "_start"; address++ {
				called = append(called, table.ImportCalledBefore(address))
			}
		}
		if got := strings.Fields(strings.Join(called, " ")); !slices.Equal(got, []string{"memmove", "strlen"}) {
			t.Errorf("%q: the calls are to %v", flags, got)
		}

		for address := table.linkage.stubs[0][0]; address < table.linkage.stubs[0][1]; address += 16 {
			stub := table.At(address)[0]
			stubs = append(stubs, stub.Name)
			if !stub.Build.IsInlined || stub.Build.IsUnnamed {
				t.Errorf("%q: %+v does not count for its caller", flags, stub)
			}
		}
		if !slices.Contains(stubs, "memmove") || !slices.Contains(stubs, "strlen") {
			t.Errorf("%q: the stubs are %v", flags, stubs)
		}
	}
}

func TestTheDebugPackageIsThatOfTheOwner(t *testing.T) {
	testenv.Linux(t)
	for _, test := range []struct{ manager, script, path, want string }{
		{"dpkg-query", "echo quantum-espresso: $2", "/usr/bin/pw.x", "quantum-espresso-dbgsym"},
		{"dpkg-query", "echo libc6:amd64: $3; exit 1", "/usr/lib/libc.so.6", "libc6-dbg"},
		{"dpkg-query", "echo diversion by a from: $2; echo libstdc++6:arm64: $2", "/usr/lib/a.so", "libstdc++6-dbgsym"},
		{"dpkg-query", "echo any: $2", "/home/ada/a.out", ""},
		{"rpm", "echo fftw-libs-double", "/usr/lib64/libfftw3.so.3", "fftw-libs-double-debuginfo"},
		{"rpm", "echo file $5 is not owned by any package; exit 1", "/opt/a.out", ""},
	} {
		folder := t.TempDir()
		if err := os.WriteFile(filepath.Join(folder, test.manager), []byte("#!/bin/sh\n"+test.script), 0o700); err != nil {
			t.Fatal(err)
		}
		t.Setenv("PATH", folder)
		if got := debugPackageOf(test.path); got != test.want {
			t.Errorf("%s: got %q, want %q", test.script, got, test.want)
		}
	}
}

func FuzzUnwindTable(f *testing.F) {
	const cie = "\x10\x00\x00\x00\x00\x00\x00\x00\x01zR\x00\x01\x78\x10\x01\x1b\x00\x00\x00"
	const fde = "\x0c\x00\x00\x00\x18\x00\x00\x00\x00\x01\x00\x00\x20\x00\x00\x00"
	f.Add([]byte(cie + fde))
	f.Fuzz(func(t *testing.T, table []byte) {
		for _, function := range functionsInUnwindTable(table, 0x1000) {
			if function.end <= function.start {
				t.Errorf("%+v has no code", function)
			}
		}
	})
}
