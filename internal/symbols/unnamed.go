package symbols

import (
	"cmp"
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/pathtune/pathtune/internal/source"
)

// Unnamed stands for the code of a file that nothing tells apart.
func Unnamed(path string) Function {
	return Function{Name: "(code in " + filepath.Base(path) + ")", Build: source.Build{IsUnnamed: true}}
}

// withoutSymbol names code by its function's address in the unwind table.
// A stub of the PLT is named after what it calls, and counts for its caller as inlined code does.
func (t *Table) withoutSymbol(address uint64) Function {
	if t.linkage.stubs.contain(address) {
		return Function{Name: cmp.Or(t.importOfStub(address), "(PLT stub)"), Build: source.Build{IsInlined: true}}
	}
	function := Unnamed(t.code.path)
	if found := symbolAt(t.unwound(), address); found.end != 0 {
		function.Name = nameByAddress(filepath.Base(t.code.path), found.start)
	}
	if !t.hasAllSymbols {
		function.Build.DebugPackage = t.debugPackage()
	}
	return function
}

// nameByAddress cuts a long file's name, so that reports can show the whole.
func nameByAddress(file string, address uint64) string {
	const longestName = 60
	suffix := fmt.Sprintf("+%#x", address)
	return fmt.Sprintf("%.*s%s", longestName-len(suffix), file, suffix)
}

// packagedFolder matches where a system's packages put code. Asking about a file takes a tenth of a second.
var packagedFolder = regexp.MustCompile(`^/(usr/(s?bin|lib\w*|share)|s?bin|lib\w*|opt)/`)

// debugPackageOf returns the package with the symbols of a file that the system has installed, or nothing.
func debugPackageOf(path string) string {
	if !packagedFolder.MatchString(path) {
		return ""
	}
	// Where /lib is a link to /usr/lib, dpkg knows a file by only one of its paths. It answers "libc6:amd64: /lib/...".
	owners, _ := ask("dpkg-query", "--search", path, strings.TrimPrefix(path, "/usr"))
	if owner := dpkgOwner.FindStringSubmatch(owners); owner != nil {
		if owner[1] == "libc6" {
			return "libc6-dbg"
		}
		return owner[1] + "-dbgsym"
	}
	if owners, err := ask("rpm", "--query", "--queryformat", `%{NAME}\n`, "--file", path); err == nil {
		owner, _, _ := strings.Cut(owners, "\n")
		return owner + "-debuginfo"
	}
	return ""
}

var dpkgOwner = regexp.MustCompile(`(?m)^([a-z0-9][a-z0-9+.-]+)[:,]`)

func ask(program string, arguments ...string) (string, error) {
	const timeLimit = 5 * time.Second // A package manager may wait for its lock, and the answer is only a hint.
	ctx, cancel := context.WithTimeout(context.Background(), timeLimit)
	defer cancel()
	command := exec.CommandContext(ctx, program, arguments...)
	command.WaitDelay = timeLimit
	answer, err := command.Output()
	return string(answer), err
}
