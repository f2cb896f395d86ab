package testenv

import (
	"flag"
	"strconv"
	"sync"
	"testing"

	"pgregory.net/rapid"
)

// rapid takes its settings only from flags, which are global, so one property is checked at a time.
var rapidFlags sync.Mutex

// Check tries a property on so many generated cases, which are the same in every run.
// The flags -rapid.seed and -rapid.checks ask for others, and for more.
func Check(t *testing.T, cases int, property func(*rapid.T)) {
	t.Helper()
	rapidFlags.Lock()
	defer rapidFlags.Unlock()
	setUnlessGiven(t, "rapid.seed", "1")
	setUnlessGiven(t, "rapid.checks", strconv.Itoa(cases))
	setUnlessGiven(t, "rapid.nofailfile", "true")
	rapid.Check(t, property)
}

func setUnlessGiven(t *testing.T, name, value string) {
	t.Helper()
	isGiven := false
	flag.Visit(func(given *flag.Flag) { isGiven = isGiven || given.Name == name })
	if isGiven {
		return
	}
	// Unlike flag.Set, this does not make the flag count as given.
	if err := flag.Lookup(name).Value.Set(value); err != nil {
		t.Fatal(err)
	}
}
