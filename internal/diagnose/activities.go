package diagnose

import (
	"regexp"
	"strings"
	"sync"

	"github.com/pathtune/pathtune/internal/source"
	"github.com/pathtune/pathtune/taskgraph"
)

// activityPattern matches the library functions of one activity.
type activityPattern struct {
	cause Cause
	names *regexp.Regexp
}

// activityPatterns has the entry points that C, C++, Fortran, CPython and NumPy use, under glibc's inner names too.
var activityPatterns = sync.OnceValue(func() []activityPattern {
	const glibc = `^_*(GI_+)?(libc_|int_|IO_(new_)?(file_)?)?`
	anyOf := func(patterns ...string) *regexp.Regexp { return regexp.MustCompile(strings.Join(patterns, "|")) }
	return []activityPattern{
		{Allocation, anyOf(
			glibc+`(malloc|calloc|realloc|c?free|memalign|posix_memalign|aligned_alloc|mmap(64)?|munmap|mremap|s?brk)$`,
			`^operator (new|delete)`,
			`^_?Py(Object|Mem|DataMem)_\w*(Malloc|Calloc|Realloc|Free|NEW|FREE)`,
			`^for_(de)?alloc`,
		)},
		{Copying, anyOf(
			glibc+`(memcpy|memmove|mempcpy|memset|bcopy|bzero)(_\w+)?$`,
			`^_gfortran_internal_(un)?pack`,
			`^_intel_fast_mem`,
		)},
		{InputOutput, anyOf(
			glibc+`(p?(read|write)v?|open(at)?|close|lseek|fsync|fdatasync)(64)?$`,
			glibc+`(f(read|write|gets|puts|putc|getc|flush|open(64)?|close)|puts|getline|getdelim)(_unlocked)?$`,
			glibc+`(v?f?printf(_chk)?|(isoc\d+_)?f?scanf)$`,
			`std::(basic_filebuf|__basic_file)<|^std::(basic_)?[io]stream\b`,
			`^_gfortran_(st|transfer)_|^for_(read|write)_`,
			`^H5[DF](read|write|flush|open|close|create)|^nc(mpi)?_(get|put)_var`,
		)},
	}
})

func activityOf(function taskgraph.Function) Cause {
	if function.Build.Object == source.Kernel && function.Name == source.PageFaults {
		return PageFaults
	}
	for _, pattern := range activityPatterns() {
		if pattern.names.MatchString(function.Name) {
			return pattern.cause
		}
	}
	return noCause
}

// activitiesOf says for each site what its library is busy with. All within an allocator or a call for I/O belongs to that,
// but a page fault within a copy is no fault of the copying.
func activitiesOf(calls taskgraph.CallTree) []Cause {
	activities := make([]Cause, len(calls.Sites))
	byName := map[string]Cause{}
	for i, site := range calls.Sites {
		if site.Callee == nil || site.Callee.Build.Library == "" {
			continue
		}
		own, isKnown := byName[site.Callee.Name]
		if !isKnown {
			own = activityOf(*site.Callee)
			byName[site.Callee.Name] = own
		}

		activities[i] = own
		if site.Caller == taskgraph.None {
			continue
		}
		if outer := activities[site.Caller]; own == noCause || outer == Allocation || outer == InputOutput {
			activities[i] = outer
		}
	}
	return activities
}
