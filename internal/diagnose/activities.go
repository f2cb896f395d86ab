package diagnose

import (
	"regexp"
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
	return []activityPattern{
		{Allocation, regexp.MustCompile(glibc + `(malloc|calloc|realloc|c?free|memalign|posix_memalign|aligned_alloc|mmap(64)?|munmap|mremap|s?brk)$` +
			`|^operator (new|delete)|^_?Py(Object|Mem|DataMem)_\w*(Malloc|Calloc|Realloc|Free|NEW|FREE)|^for_(de)?alloc`)},
		{Copying, regexp.MustCompile(glibc + `(memcpy|memmove|mempcpy|memset|bcopy|bzero)(_\w+)?$|^_gfortran_internal_(un)?pack|^_intel_fast_mem`)},
		{InputOutput, regexp.MustCompile(glibc + `(p?(read|write)v?(64)?|f(read|write|gets|puts|putc|getc|flush|open(64)?|close|sync|datasync)` +
			`|v?f?printf(_chk)?|(isoc\d+_)?f?scanf|puts|getline|getdelim|open(at)?(64)?|close|lseek(64)?)(_unlocked)?$` +
			`|^_gfortran_(st|transfer)_|^for_(read|write)_|^H5[DF](read|write|flush|open|close|create)|^nc(mpi)?_(get|put)_var` +
			`|std::(basic_filebuf|__basic_file)<`)},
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
		if site.Library == nil || site.Library.Build.Library == "" {
			continue
		}
		own, isKnown := byName[site.Library.Name]
		if !isKnown {
			own = activityOf(*site.Library)
			byName[site.Library.Name] = own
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
