package catalog

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/pathtune/pathtune/internal/ownership"
	"github.com/pathtune/pathtune/taskgraph"
)

// isInScript reports whether a function's source is also what ran, as in Python.
func isInScript(function taskgraph.Function) bool {
	return function.File != "" && function.File == path.Clean(function.Build.Object)
}

// placesOf returns each function's file and line. Only a script's gets folders, and only where it needs them: compilers give one
// file under many paths, while Python's packages have many files of one name.
func placesOf(functions []taskgraph.Function) []string {
	type namesake struct {
		name, file string
		line       int
	}
	keyOf := func(f taskgraph.Function) namesake { return namesake{f.Name, path.Base(f.File), f.Line} }
	scripts := map[namesake][]string{}
	for _, function := range functions {
		if isInScript(function) {
			scripts[keyOf(function)] = append(scripts[keyOf(function)], function.File)
		}
	}

	places := make([]string, len(functions))
	for i, function := range functions {
		file := path.Base(function.File)
		if isInScript(function) {
			file = distinctEnd(function.File, scripts[keyOf(function)])
		}
		places[i] = fmt.Sprintf("%s:%d", file, function.Line)
	}
	return places
}

// distinctEnd returns a file's name with the fewest folders that no other of the files ends in.
func distinctEnd(file string, files []string) string {
	parts := strings.Split(file, "/")
	for first := len(parts) - 1; first > 0; first-- {
		end := path.Join(parts[first:]...)
		if !slices.ContainsFunc(files, func(other string) bool { return other != file && strings.HasSuffix(other, "/"+end) }) {
			return end
		}
	}
	return file
}

// namesInSeveralPlaces takes a function without a line for the same as one that has one, unless that is in a script.
// Python's wait is not the C library's.
func namesInSeveralPlaces(functions []taskgraph.Function, places []string) map[string]bool {
	isScripted := map[string]bool{}
	for _, function := range functions {
		if isInScript(function) {
			isScripted[function.Name] = true
		}
	}

	firstPlace := map[string]string{}
	isAmbiguous := map[string]bool{}
	for i, function := range functions {
		if function.Line == 0 && !isScripted[function.Name] {
			continue
		}
		if firstPlace[function.Name] == "" {
			firstPlace[function.Name] = places[i]
		} else if places[i] != firstPlace[function.Name] {
			isAmbiguous[function.Name] = true
		}
	}
	return isAmbiguous
}

// namesakesOfLibraries says of each function whether it is the user's, and a library in the run has one of the same name.
// Only a recording that knows their objects can tell them apart. A stub has the name of what it calls, and is no namesake.
func namesakesOfLibraries(functions []taskgraph.Function) []bool {
	libraries := ownership.LibrariesOf(functions)
	isOwn := make([]bool, len(functions))
	isLibraryName := map[string]bool{}
	for i, function := range functions {
		if function.Build.Object == "" || function.Build.IsInlined {
			continue
		}
		isOwn[i] = libraries.Of(function) == ""
		isLibraryName[function.Name] = isLibraryName[function.Name] || !isOwn[i]
	}

	isNamesake := make([]bool, len(functions))
	for i, function := range functions {
		isNamesake[i] = isOwn[i] && isLibraryName[function.Name]
	}
	return isNamesake
}
