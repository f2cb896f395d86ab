package symbols

import (
	"debug/dwarf"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/pathtune/pathtune/internal/source"
)

// optimisationSigns is what a unit's entries show of how it was compiled. Clang records no flags unless it is told to.
type optimisationSigns struct {
	describesCalls bool // Clang does that for every function that it optimises, and for no other.
	// Without optimisation, a variable stays in its place in the stack frame.
	variablesInFrame   int
	variablesElsewhere int
}

func (s *optimisationSigns) note(entry *dwarf.Entry) {
	const (
		allCallSitesOfGNU = dwarf.Attr(0x2117) // DW_AT_GNU_all_call_sites, before DWARF 5
		frameRelative     = 0x91               // DW_OP_fbreg
		firstRegister     = 0x50               // DW_OP_reg0
		lastRegister      = 0x6f
	)
	switch entry.Tag {
	case dwarf.TagSubprogram:
		s.describesCalls = s.describesCalls || entry.Val(dwarf.AttrCallAllCalls) != nil || entry.Val(allCallSitesOfGNU) != nil
	case dwarf.TagVariable, dwarf.TagFormalParameter:
		location := entry.Val(dwarf.AttrLocation)
		expression, isFixed := location.([]byte)
		switch {
		case len(expression) > 0 && expression[0] == frameRelative:
			s.variablesInFrame++
		case location != nil && !isFixed, len(expression) > 0 && firstRegister <= expression[0] && expression[0] <= lastRegister:
			s.variablesElsewhere++
		}
	}
}

var (
	// gccProducer leaves out the assembler, and the step that links with LTO, whose flags do not override those of each file.
	gccProducer   = regexp.MustCompile(`^GNU (C|Fortran)`)
	clangProducer = regexp.MustCompile(`clang version (\d+)`)
)

// firstClangToDescribeCalls is the first version to do so by default, for DWARF 4 as well as 5.
const firstClangToDescribeCalls = 11

// build says how the unit's functions were compiled.
func (u *unit) build() source.Build {
	producer, _ := u.entry.Val(dwarf.AttrProducer).(string)
	if !isUnoptimised(producer, u.signs) {
		return source.Build{}
	}
	return source.Build{IsUnoptimised: true, Compiler: producer}
}

// isUnoptimised is false where there is no evidence.
func isUnoptimised(producer string, signs optimisationSigns) bool {
	flags := slices.DeleteFunc(strings.Fields(producer), func(word string) bool { return !strings.HasPrefix(word, "-") })
	level := ""
	for _, flag := range flags {
		if strings.HasPrefix(flag, "-O") {
			level = flag
		}
	}

	if gccProducer.MatchString(producer) {
		return len(flags) > 0 && (level == "" || level == "-O0")
	}
	clang := clangProducer.FindStringSubmatch(producer)
	if clang == nil {
		return false
	}
	if level != "" {
		return level == "-O0"
	}
	version, _ := strconv.Atoi(clang[1])
	return version >= firstClangToDescribeCalls && !signs.describesCalls && signs.variablesInFrame > signs.variablesElsewhere
}
