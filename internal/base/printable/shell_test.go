package printable

import (
	"os/exec"
	"testing"

	"github.com/pathtune/pathtune/internal/testenv"
)

func TestShellQuotesOnlyWhereNeeded(t *testing.T) {
	for word, want := range map[string]string{
		"runs/before-1.otf2": "runs/before-1.otf2",
		"größe":              "größe",
		"":                   "''",
		"my run":             "'my run'",
		"it's":               `'it'\''s'`,
		"-run":               "./-run",
		"-my run":            "'./-my run'",
		"a\nb":               `$'a\012b'`,
	} {
		if got := Shell(word); got != want {
			t.Errorf("Shell(%q) = %s, want %s", word, got, want)
		}
	}
}

func TestShellReadsTheWordBack(t *testing.T) {
	bash := testenv.Program(t, "bash")
	words := []string{
		"", "-x", "~", "#", "a b", "$HOME", "*", "{a,b}", `"'\`, "f<int>(a&)", "!1",
		"\x1b[0m'\\1", "\xff", "a\u202eb",
	}
	for _, word := range words {
		typed := ShellValue(word)
		got, err := exec.CommandContext(t.Context(), bash, "-c", "printf '[%s]' "+typed).Output()
		if err != nil || string(got) != "["+word+"]" {
			t.Errorf("bash reads %s as %q (%v), want %q", typed, got, err, word)
		}
		if Text(typed) != typed {
			t.Errorf("%q is not safe to print", typed)
		}
	}
}
