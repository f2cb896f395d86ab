package record

import (
	"fmt"
	"regexp"
	"strings"
)

// mpiFunction is one that an mpi.h declares.
type mpiFunction struct {
	name        string
	arguments   int
	returnsTime bool
}

// mostArguments is MOST_ARGUMENTS of pmpi/mpi_entry.h.
const mostArguments = 14

const collectiveWords = `(barrier|bcast|gather|scatter|alltoall|reduce|scan)`

var (
	attribute = regexp.MustCompile(`__attribute__\s*\(\((?:[^()"]|"[^"]*"|\((?:[^()"]|"[^"]*")*\))*\)\)`)
	// prototype matches a declaration, with its result, name and parameters. Those may hold parentheses of their own.
	prototype = regexp.MustCompile(`^\s*(?:extern\s+)?((?:\w+[\s*]+)+?)(MPIX?_\w+)\s*\(((?s:.*))\)\s*$`)
	brackets  = regexp.MustCompile(`\([^()]*\)`)

	// Other ranks take part in these, or they never return, so each call needs a record of its own, written on entry.
	callsOneByOne = regexp.MustCompile(`(?i)` + collectiveWords +
		`|^MPI_(Abort|Win_(create|allocate|fence|free)(_shared|_dynamic)?(_c)?$` +
		`|File_(open|close|set_view|\w+_all)|Comm_(spawn|accept|connect|disconnect|join))|Isendrecv|P(send|recv)_init`)
	// These have wrappers in pmpi/mpi_requests.c.
	poll = regexp.MustCompile(`^MPI_(Test(any|all|some)?|Im?probe|Request_get_status)$`)
	// Fortran's bindings convert each handle through the profiling interface. That is part of the call that they then make.
	conversionOfHandle = regexp.MustCompile(`_(c2f|f2c|c2f08|f082c|f2f08|f082f|toint|fromint)$`)
	// The standard has these as constants, which a program passes to MPI and may compare.
	callbackConstant = regexp.MustCompile(`^MPI_[A-Z_]+$`)
)

// declaredFunctions lists those in an mpi.h that has been through the preprocessor.
func declaredFunctions(header string) []mpiFunction {
	var functions []mpiFunction
	isListed := map[string]bool{}
	for declaration := range strings.SplitSeq(attribute.ReplaceAllString(header, " "), ";") {
		found := prototype.FindStringSubmatch(declaration[strings.LastIndexByte(declaration, '}')+1:])
		if found == nil {
			continue
		}
		result, name, parameters := strings.TrimSpace(found[1]), found[2], strings.TrimSpace(found[3])
		isInLibrary := !strings.Contains(result, "typedef") && !strings.Contains(result, "static")
		if isListed[name] || !isInLibrary || callbackConstant.MatchString(name) {
			continue
		}
		isListed[name] = true
		f := mpiFunction{name: name, returnsTime: result == "double"}
		switch {
		case strings.HasSuffix(parameters, "..."):
			f.arguments = mostArguments
		case parameters != "void" && parameters != "":
			f.arguments = strings.Count(brackets.ReplaceAllString(parameters, ""), ",") + 1
		}
		// What cannot be handed on as words stays with the library, and samples find it there.
		if f.arguments <= mostArguments && (!f.returnsTime || f.arguments == 0) {
			functions = append(functions, f)
		}
	}
	return functions
}

// entryPoints returns the C source that defines the functions, with the macros of pmpi/mpi_entry.h.
func entryPoints(functions []mpiFunction) []byte {
	source := []byte("#include \"mpi_entry.h\"\n")
	for _, f := range functions {
		style := "QUIET"
		if f.name == "MPI_Init" || f.name == "MPI_Init_thread" {
			style = "STARTS_MPI"
		} else if callsOneByOne.MatchString(f.name) {
			style = "ONE_BY_ONE"
		}
		source = fmt.Appendf(source, "FUNCTION(%s, %s)\n", f.name, style)
		source = f.appendEntry(source, f.name, "plain")
		if !conversionOfHandle.MatchString(f.name) {
			source = f.appendEntry(source, "P"+f.name, "profiled")
		}
	}
	return source
}

func (f mpiFunction) appendEntry(source []byte, symbol, which string) []byte {
	if f.returnsTime {
		return fmt.Appendf(source, "CLOCK_ENTRY(%s, %s, %s)\n", symbol, f.name, which)
	}
	parameters, arguments := "void", "0"
	if f.arguments > 0 {
		names := strings.Split("abcdefghijklmn"[:f.arguments], "")
		parameters = "word " + strings.Join(names, ", word ")
		arguments = strings.Join(names, ", ")
	}
	macro := "ENTRY"
	if poll.MatchString(f.name) {
		macro = "POLL_ENTRY"
	}
	return fmt.Appendf(source, "%s(%s, %s, %s, (%s), (%s))\n", macro, symbol, f.name, which, parameters, arguments)
}
