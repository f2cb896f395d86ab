package ownership

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/pathtune/pathtune/internal/cxx"
	"github.com/pathtune/pathtune/internal/source"
	"github.com/pathtune/pathtune/taskgraph"
)

// Libraries says which library a function of one run belongs to.
type Libraries struct {
	// prefixes has the folder above "bin" of each program. The libraries there that are not known by name are the
	// application itself, as liblammps is for /usr/bin/lmp.
	prefixes []string
	// packages are the Python packages that were run as a program.
	packages []string
	// builtHere are the objects whose source was at hand when the run was recorded, so that the user can change it.
	builtHere []string
}

// LibrariesOf takes all functions of a run.
func LibrariesOf(functions []taskgraph.Function) Libraries {
	l := Libraries{builtHere: objectsWithSource(functions)}
	areAllOfSystem := true
	for _, program := range programsOf(functions) {
		folder := path.Dir(program)
		areAllOfSystem = areAllOfSystem && folder == systemPrefix+"bin"
		if inPackage := packageOf(program); inPackage != "" {
			l.packages = append(l.packages, inPackage)
		} else if path.Base(folder) == "bin" {
			l.prefixes = append(l.prefixes, strings.TrimSuffix(folder, "bin"))
		}
	}
	if !areAllOfSystem { // The system's programs are then only a shell or the like.
		l.prefixes = slices.DeleteFunc(l.prefixes, func(prefix string) bool { return prefix == systemPrefix })
	}
	return l
}

const systemPrefix = "/usr/"

func programsOf(functions []taskgraph.Function) (programs []string) {
	for _, f := range functions {
		if f.Build.IsProgram && !slices.Contains(programs, f.Build.Object) {
			programs = append(programs, f.Build.Object)
		}
	}
	return programs
}

// objectsWithSource does not go by headers, since those are installed with a library.
func objectsWithSource(functions []taskgraph.Function) (objects []string) {
	for _, f := range functions {
		hasSource := f.Build.SourceChecksum != 0 && !strings.Contains(f.File, "/include/")
		if hasSource && !slices.Contains(objects, f.Build.Object) {
			objects = append(objects, f.Build.Object)
		}
	}
	return objects
}

// Of returns the name of a function's library, or nothing for the user's own code and for time that is not code.
func (l Libraries) Of(f taskgraph.Function) string {
	if f.Kind != taskgraph.Code {
		return ""
	}
	library := cmp.Or(l.ofObject(f.Build), ofSource(f))
	if library == "" && f.Build.IsInlined { // such as the loader's stub for a call
		return cLibrary
	}
	return library
}

func (l Libraries) ofObject(build source.Build) string {
	object := build.Object
	if object == "" || build.IsProgram {
		return ""
	}
	if object == source.Kernel {
		return kernel
	}
	inPackage := packageOf(object)
	if slices.Contains(l.packages, inPackage) {
		return ""
	}
	if known := firstMatch(byObject(), object); known != "" {
		return known
	}

	switch {
	case inPackage == "" && interpreter.MatchString(object):
		return Python
	case inPackage == "" && standardModule.MatchString(object):
		return pythonLibrary
	case slices.ContainsFunc(l.prefixes, func(prefix string) bool { return strings.HasPrefix(object, prefix) }):
		return ""
	case inPackage != "":
		return inPackage
	case installedFolder.MatchString(object) && !slices.Contains(l.builtHere, object):
		return Stem(object)
	}
	return ""
}

// Stem returns the name of a shared library without its folder and its version.
func Stem(object string) string {
	stem, _, _ := strings.Cut(path.Base(object), ".so")
	return stem
}

// installedFolder matches where the system, conda, Spack and EasyBuild put libraries.
var installedFolder = regexp.MustCompile(`^(/usr(/local)?)?/lib(64)?/|^/(opt|nix|gnu)/.*/lib(64)?/` +
	`|/(\w*conda\w*|\w*mamba\w*|miniforge\w*|\.conda|\.pixi|opt/spack|easybuild)/.*lib(64)?/`)

var packageFolder = regexp.MustCompile(`/(?:site|dist)-packages/([^/.]+)`)

// packageOf returns the Python package that holds a file, or nothing.
func packageOf(file string) string {
	if match := packageFolder.FindStringSubmatch(file); match != nil {
		return match[1]
	}
	return ""
}

// ofSource is for a library's code within the user's object. A source file that is no header of the system shows the user's.
func ofSource(f taskgraph.Function) string {
	if f.File == "" {
		return firstMatch(bySymbol(), qualifiedName(f.Name))
	}
	if library := firstMatch(byHeader(), f.File); library != "" {
		return library
	}
	if strings.Contains(f.File, "/boost/") && firstMatch(bySymbol(), qualifiedName(f.Name)) == boost { // a copy in the project
		return boost
	}
	if source.IsSystemHeader(f.File) {
		return cLibrary
	}
	return ""
}

// qualifiedName drops a C++ function's return type, template arguments and parameters.
func qualifiedName(name string) string {
	name, _, _ = strings.Cut(name, " [clone ")
	var names []string
	for _, scope := range cxx.ParseSymbol(name) {
		names = append(names, scope.Name)
	}
	return cmp.Or(strings.Join(names, "::"), name)
}
