package paths

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/pathtune/pathtune/internal/testenv"
)

func enterLinkedTree(t *testing.T) {
	t.Chdir(filepath.Dir(testenv.Save(t, "other", "", "outside", "", "run/a.evt", "", "run/deep/b.evt", "")))
	err := errors.Join(
		os.Symlink("run/a.evt", "soft"),
		os.Link("run/a.evt", "hard"),
		os.Symlink("run/deep", "shortcut"),
		os.Symlink("../outside", "run/linked.evt"),
	)
	if err != nil {
		t.Fatal(err)
	}
}

func TestSame(t *testing.T) {
	enterLinkedTree(t)
	for _, c := range []struct {
		a, b string
		want bool
	}{
		{"run/a.evt", "soft", true},
		{"run/a.evt", "hard", true},
		{"run/a.evt", "other", false},
		{"run/deep/new", "shortcut/new", true},
		{"run/new", "shortcut/../new", true},
		{"new", "shortcut/../new", false},
		{"", "", false},
	} {
		if got := Same(c.a, c.b); got != c.want {
			t.Errorf("Same(%q, %q) = %v", c.a, c.b, got)
		}
	}
}

func TestWithin(t *testing.T) {
	enterLinkedTree(t)
	for path, want := range map[string]bool{
		"run": true, "shortcut/new": true, "hard": true, "outside": true,
		"other": false, "new": false,
	} {
		if got := Within(path, "run"); got != want {
			t.Errorf("Within(%q) = %v", path, got)
		}
	}
}

func TestAmongFilesGoesByName(t *testing.T) {
	enterLinkedTree(t)
	holdsEvents := func(name string) bool { return filepath.Ext(name) == ".evt" }
	for path, want := range map[string]bool{"run/new.evt": true, "run/report.html": false, "outside": true, "new.evt": false} {
		if got := AmongFiles(path, "run", holdsEvents); got != want {
			t.Errorf("AmongFiles(%q) = %v", path, got)
		}
	}
}
