package warning

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "write the table into docs/warnings.md")

func TestTheManualListsTheTable(t *testing.T) {
	const path = "../../docs/warnings.md"
	const heading = "| Code | Severity | Meaning |\n| --- | --- | --- |\n"
	manual, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	introduction, _, _ := strings.Cut(string(manual), heading)
	want := introduction + heading
	for _, d := range table {
		want += fmt.Sprintf("| `%s` | %s | %s |\n", d.code, d.severity, d.meaning)
	}
	if *update {
		if err := os.WriteFile(path, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if string(manual) != want {
		t.Error("docs/warnings.md differs from the table; run go test ./internal/warning -update")
	}
}

func TestNoCodeIsDefinedTwice(t *testing.T) {
	seen := map[Code]bool{}
	for _, d := range table {
		if seen[d.code] {
			t.Errorf("%s is defined twice", d.code)
		}
		seen[d.code] = true
	}
}

// A script that passes --strict relies on what it refuses.
func TestStrictRefusesWhatItWasReleasedWith(t *testing.T) {
	released := []string{
		"unreliable", "damaged_files", "unfinished_ranks", "open_regions", "bad_nesting", "measurement_off", "clocks_repaired",
		"unmatched_messages", "incomplete_collectives", "cyclic_dependencies", "negative_times", "missing_times", "times_ignored",
		"lost_records",
	}
	for _, d := range table {
		isRefused := SeverityOf(d.code.New(1, "")) == Damage
		if isRefused != slices.Contains(released, string(d.code)) {
			t.Errorf("%s: refused is %v", d.code, isRefused)
		}
	}
	if got := SeverityOf(Warning{Code: "of_a_later_release"}); got != Doubt {
		t.Errorf("an unknown code is a %v, want a doubt", got)
	}
}
