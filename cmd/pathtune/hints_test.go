package main

import (
	"html"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/internal/testenv"
)

func TestHintsAreQuotedForTheShell(t *testing.T) {
	t.Chdir(filepath.Dir(save(t, "x", "", "Bob's run/spool/x", "", "-run/spool/x", "", "two/a b.otf2", "", "two/c.otf2", "")))
	for input, want := range map[string]string{
		"Bob's run": `pathtune record --finish 'Bob'\''s run'`,
		"-run":      "pathtune record --finish ./-run",
		"two":       "name one of 'a b.otf2', c.otf2",
	} {
		if got := refusal(t, "advise", "--", input); !strings.HasSuffix(got, want+"\n") {
			t.Errorf("got %s, want it to end in %s", got, want)
		}
	}
}

func TestAPageShowsItsFlagsAsTyped(t *testing.T) {
	limits := save(t, "Bob's folder/my limits.csv", "type,max_improvement\n*,10%\n")
	page := output(t, "advise", testenv.Data("climate"), "--format", "html", "--limits", limits, "--strict",
		"--inclusive", "sea_ice", "--inclusive", "regrid")
	heading := regexp.MustCompile(`<h1>.*</h1>`).FindString(page)
	got := html.UnescapeString(regexp.MustCompile(`<.*?>`).ReplaceAllString(heading, ""))
	const want = "pathtune advise climate --inclusive sea_ice --inclusive regrid --limits 'my limits.csv' --strict"
	expect(t, "the heading", got, want)
}
