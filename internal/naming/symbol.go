package naming

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/pathtune/pathtune/internal/cxx"
	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/taskgraph"
)

// symbol is a function's name taken apart. A name of no known form is one scope with nothing else.
type symbol struct {
	scopes []cxx.Scope // from the outermost namespace to the function itself
	module string      // of Fortran
	suffix string      // the compiler's, such as ".isra.0" or Fortran's "_"

	// construct is set for an OpenMP construct, such as "parallel loop". The scopes are those of the function that holds it.
	construct string
	file      string // without its folder
	line      string
}

const parallelLoop = "parallel loop"

var (
	// placeInName is what a reader adds to static functions of one name.
	placeInName = regexp.MustCompile(` \(([^(),]+):(\d+)\)$`)
	// compilerSuffix marks a copy or a piece of a function. A bare number is a nested function of gfortran or GCC.
	compilerSuffix = regexp.MustCompile(`(\.+(\d+|cold|localalias|_omp_fn|omp_outlined\w*|omp_par|` +
		`(constprop|isra|part|lto_priv|llvm|__uniq|specialized|_omp_cpyfn)\.\d+))+$`)
	// clangOutlined is how clang up to version 16 names a parallel region, and how every version names a task.
	clangOutlined = regexp.MustCompile(`^\.omp_(outlined|task_entry)\.`)
	// glibcVariant is a function of the C library for one kind of processor, or under one of its inner names.
	glibcVariant = regexp.MustCompile(`^__(?:ieee754_)?([a-z0-9]+)_(?:avx|evex|sse|erms|fma|sve|asimd|power)\w*$` +
		`|^__(?:GI_+)(?:libc_)?(\w+)$`)
	// scorePConstruct is how Score-P names an OpenMP construct.
	scorePConstruct = regexp.MustCompile(`^!\$omp (.+?) @(.+):(\d+)$`)
)

func parse(f taskgraph.Function) symbol {
	var s symbol
	if f.File != "" && f.Line > 0 {
		s.file = path.Base(f.File)
		s.line = strconv.Itoa(f.Line)
	}
	name := f.Name
	switch f.Role {
	case graph.DataLoader:
		s.scopes = []cxx.Scope{{Name: "DataLoader"}}
		return s
	case graph.Operator, graph.Annotation, graph.GPUCopy: // These are labels, and no compiler's names.
		s.scopes = []cxx.Scope{{Name: name}}
		return s
	}
	if place := placeInName.FindStringSubmatch(name); place != nil {
		name = strings.TrimSuffix(name, place[0])
		s.file = place[1]
		s.line = place[2]
	}

	if construct := scorePConstruct.FindStringSubmatch(name); construct != nil {
		s.construct = constructNamed(construct[1])
		s.file = path.Base(construct[2])
		s.line = construct[3]
		return s
	}
	if outlined := clangOutlined.FindStringSubmatch(name); outlined != nil {
		s.construct = constructNamed(outlined[1])
		s.suffix = name
		return s
	}
	if path.Ext(f.File) == ".py" { // its dots are no compiler's
		s.scopes = []cxx.Scope{{Name: name}}
		return s
	}

	if variant := glibcVariant.FindStringSubmatch(name); variant != nil && f.File == "" {
		s.scopes = []cxx.Scope{{Name: variant[1] + variant[2]}}
		return s
	}

	name, s.suffix = cutSuffix(name)
	if slices.ContainsFunc([]string{"._omp_fn", ".omp_outlined", ".omp_par"}, s.hasInSuffix) {
		s.construct = parallelLoop
	}
	s.scopes = parseCXX(name, f.File)
	if s.scopes == nil {
		s.setFortranName(name, f.File)
	}
	if f.Role == graph.Kernel {
		s.nameAsKernel(name)
	}
	return s
}

// mostScopes are more than a short name has room for. Spelling takes quadratic time in their number.
const mostScopes = MaxLength / 2

func parseCXX(name, file string) []cxx.Scope {
	parse := cxx.Parse
	if file == "" {
		parse = cxx.ParseSymbol
	}
	scopes := parse(name)
	return scopes[max(0, len(scopes)-mostScopes):]
}

func (s *symbol) hasInSuffix(mark string) bool { return strings.Contains(s.suffix, mark) }

// constructNamed words what Score-P or clang calls a construct.
func constructNamed(word string) string {
	switch word {
	case "for", "do", "outlined":
		return parallelLoop
	case "parallel":
		return "parallel region"
	case "task_entry":
		return "omp task"
	}
	return "omp " + word
}

// cutSuffix takes off what the compiler added. A demangler writes ".cold" as " [clone .cold]".
func cutSuffix(name string) (rest, suffix string) {
	if rest, clones, isClone := strings.Cut(name, " [clone "); isClone {
		return rest, strings.TrimSuffix(strings.ReplaceAll(clones, "] [clone ", ""), "]")
	}
	if strings.IndexByte(name, '.') <= 0 || strings.Contains(name, " ") {
		return name, ""
	}
	suffix = compilerSuffix.FindString(name)
	return strings.TrimSuffix(name, suffix), suffix
}

// These match a procedure of Fortran. The groups are its module, if it has one, and its name.
var (
	gfortranProcedure = regexp.MustCompile(`^__([a-z][\w.]*)_MOD_(\w+)$`)
	intelProcedure    = regexp.MustCompile(`^([a-z]\w*?)_(?:mp|IP)_([a-z]\w*)_$`)
	flangProcedure    = regexp.MustCompile(`^_Q(?:M([a-z0-9_]+))?(?:[SF][a-z0-9_]*)*P([a-z0-9_]+)$`)
	externalProcedure = regexp.MustCompile(`^[a-z][a-z0-9_]*[a-z0-9]_$|^[a-z]_$`)
	fortranFile       = regexp.MustCompile(`(?i)\.(f|for|ftn|fpp|f\d\d)$`)
)

// setFortranName undoes what a Fortran compiler does to a name, and leaves any other name as it is.
func (s *symbol) setFortranName(name, file string) {
	s.scopes = []cxx.Scope{{Name: name}}
	if name == "MAIN__" || name == "_QQmain" {
		s.scopes[0].Name = "MAIN"
		return
	}
	for _, procedure := range []*regexp.Regexp{gfortranProcedure, intelProcedure, flangProcedure} {
		if parts := procedure.FindStringSubmatch(name); parts != nil {
			s.module = parts[1]
			s.scopes[0].Name = parts[2]
			return
		}
	}
	if externalProcedure.MatchString(name) && (file == "" || fortranFile.MatchString(file)) {
		s.scopes[0].Name = strings.TrimSuffix(name, "_")
		s.suffix = "_" + s.suffix
	}
}
