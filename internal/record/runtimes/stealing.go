package runtimes

import (
	"regexp"
	"strings"
	"sync"
)

// Runtimes that steal work are compiled into the program, in part or whole, so these go by the names of functions too.
var (
	tbb = regexp.MustCompile(`^libtbb(_debug)?(-\w+)?\.so`)
	// The code in these functions reaches the user's only through a pointer, so none of that is inlined into them.
	searchForWork = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^<?rayon_core::(registry::WorkerThread>?::(wait_until_cold|find_work|steal)|sleep::Sleep)\b` +
			`|^<?crossbeam_deque::deque::(Stealer|Injector)\b.*::steal` +
			`|^tf::Executor::_(wait_for|explore)_task\b|\bstd::__detail::__atomic_spin<`)
	})
)

// LooksForWork reports whether code that runs in a function of a file only spins, or finds a thread its next piece of work.
func LooksForWork(file, function string) bool {
	return tbb.MatchString(file) || strings.Contains(function, "::") && searchForWork().MatchString(function)
}

// WorkStealer returns the name of the work-stealing runtime that a function of a file belongs to, or nothing.
func WorkStealer(file, function string) string {
	switch {
	case tbb.MatchString(file) || strings.HasPrefix(function, "tbb::detail::r1::task_dispatcher"):
		return "oneTBB"
	case strings.HasPrefix(strings.TrimPrefix(function, "<"), "rayon_core::"):
		return "rayon"
	case strings.HasPrefix(function, "tf::Executor::"):
		return "Taskflow"
	}
	return ""
}
