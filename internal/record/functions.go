package record

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/pathtune/pathtune/internal/record/runtimes"
)

// mpiFunction is one that an mpi.h declares.
type mpiFunction struct {
	name        string
	arguments   int
	returnsTime bool
}

// mostArguments is MOST_ARGUMENTS of pmpi/mpi_entry.h.
const mostArguments = 14

var (
	attribute = regexp.MustCompile(`__attribute__\s*\(\((?:[^()"]|"[^"]*"|\((?:[^()"]|"[^"]*")*\))*\)\)`)
	// prototype matches a declaration, with its result, name and parameters. Those may hold parentheses of their own.
	prototype = regexp.MustCompile(`^\s*(?:extern\s+)?((?:\w+[\s*]+)+?)(MPIX?_\w+)\s*\(((?s:.*))\)\s*$`)
	brackets  = regexp.MustCompile(`\([^()]*\)`)

	// Other ranks take part in these, or they never return, so each call needs a record of its own, written on entry.
	callsOneByOne = regexp.MustCompile(`(?i)` + runtimes.CollectiveWords +
		`|^MPI_(Abort|Win_(create|allocate|fence|free)(_shared|_dynamic)?(_c)?$` +
		`|File_(open|close|set_view|\w+_all)|Comm_(spawn|accept|connect|disconnect|join))|Isendrecv|P(send|recv)_init`)
	// These are mostly quiet, and have wrappers in pmpi/mpi_requests.c, mpi_windows.c and mpi_accesses.c.
	poll = regexp.MustCompile(`^MPI_(Test(any|all|some)?|Im?probe|Request_get_status|Win_(test|(un)?lock(_all)?|flush(_local)?(_all)?)` +
		`|(P|Rp)ut|(G|Rg)et(_accumulate)?|(A|Ra)ccumulate|Fetch_and_op|Compare_and_swap)$`)
	// Fortran's bindings convert each handle through the profiling interface. That is part of the call that they then make.
	conversionOfHandle = regexp.MustCompile(`_(c2f|f2c|c2f08|f082c|f2f08|f082f|toint|fromint)$`)
	// The standard has these as constants, which a program passes to MPI and may compare.
	callbackConstant = regexp.MustCompile(`^MPI_[A-Z_]+$`)
)

// declaredFunctions lists those in an mpi.h that has been through the preprocessor.
func declaredFunctions(header string) []mpiFunction {
	var functions []mpiFunction
	isSeen := map[string]bool{}
	for declaration := range strings.SplitSeq(attribute.ReplaceAllString(header, " "), ";") {
		function, isFunction := parsePrototype(declaration)
		if !isFunction || isSeen[function.name] {
			continue
		}
		isSeen[function.name] = true

		// What cannot be handed on as words stays with the library, and samples find it there.
		if function.arguments <= mostArguments && (!function.returnsTime || function.arguments == 0) {
			functions = append(functions, function)
		}
	}
	return functions
}

// parsePrototype takes the text between two semicolons, and reports whether it declares a function of the library.
func parsePrototype(declaration string) (mpiFunction, bool) {
	afterAnyBody := declaration[strings.LastIndexByte(declaration, '}')+1:]
	found := prototype.FindStringSubmatch(afterAnyBody)
	if found == nil {
		return mpiFunction{}, false
	}
	result := strings.TrimSpace(found[1])
	name := found[2]
	parameters := strings.TrimSpace(found[3])

	if strings.Contains(result, "typedef") || strings.Contains(result, "static") || callbackConstant.MatchString(name) {
		return mpiFunction{}, false
	}
	return mpiFunction{name: name, arguments: countArguments(parameters), returnsTime: result == "double"}, true
}

func countArguments(parameters string) int {
	switch {
	case parameters == "" || parameters == "void":
		return 0
	case strings.HasSuffix(parameters, "..."):
		return mostArguments
	}
	return strings.Count(brackets.ReplaceAllString(parameters, ""), ",") + 1
}

// entryPoints returns the C source that defines the functions, with the macros of pmpi/mpi_entry.h.
func entryPoints(functions []mpiFunction) []byte {
	source := []byte("#include \"mpi_entry.h\"\n")
	for _, f := range functions {
		source = fmt.Appendf(source, "FUNCTION(%s, %s)\n", f.name, f.style())
		source = f.appendEntry(source, f.name, "plain")
		if !conversionOfHandle.MatchString(f.name) {
			source = f.appendEntry(source, "P"+f.name, "profiled")
		}
	}
	return source
}

// style says how the recorder writes down the function's calls.
func (f mpiFunction) style() string {
	switch {
	case f.name == "MPI_Init" || f.name == "MPI_Init_thread":
		return "STARTS_MPI"
	case callsOneByOne.MatchString(f.name):
		return "ONE_BY_ONE"
	}
	return "QUIET"
}

// appendEntry defines one symbol of the function. Its parameters are plain words named a, b, c and so on.
func (f mpiFunction) appendEntry(source []byte, symbol, variant string) []byte {
	if f.returnsTime {
		return fmt.Appendf(source, "CLOCK_ENTRY(%s, %s, %s)\n", symbol, f.name, variant)
	}

	parameters := "void"
	arguments := "0"
	if f.arguments > 0 {
		names := strings.Split("abcdefghijklmn"[:f.arguments], "")
		parameters = "word " + strings.Join(names, ", word ")
		arguments = strings.Join(names, ", ")
	}
	macro := "ENTRY"
	if poll.MatchString(f.name) {
		macro = "POLL_ENTRY"
	}
	return fmt.Appendf(source, "%s(%s, %s, %s, (%s), (%s))\n", macro, symbol, f.name, variant, parameters, arguments)
}
