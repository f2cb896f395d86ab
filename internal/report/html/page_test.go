package html

import (
	"regexp"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/internal/report/document"
)

// blocksWith has a block of each kind that shows names, with the given one.
func blocksWith(name string) []document.Block {
	return []document.Block{
		document.Paragraph(name),
		document.Alert(name),
		document.Aside(name),
		document.List{name},
		document.Table{Header: []string{"Name"}, TextColumns: 1, Rows: [][]string{{name}}},
		document.Bars{Rows: []document.BarRow{{Label: name}}},
	}
}

func TestAPageHasNoFolders(t *testing.T) {
	const path = "/home/someone/runs/climate"
	page := pageOf(t, Header{Flags: "--limits " + path, Paths: []string{path + "/"}}, blocksWith(path)...)
	if strings.Contains(page, "someone") || strings.Count(page, "climate") != 7 {
		t.Errorf("the page has the folder %d times, and the name %d times", strings.Count(page, "someone"), strings.Count(page, "climate"))
	}
}

func TestANameIsNoElement(t *testing.T) {
	const name = "</script><blink>"
	key := document.Key{Name: name}
	blocks := append(blocksWith(name),
		document.Verdict(name),
		document.Sliders{Sliders: []document.Slider{{Key: key}}},
		document.Plots{{Title: name, Lines: []document.Line{{Key: key}}}},
		timelineOf(evenPanel(1, 1, name)))
	if page := pageOf(t, Header{Subject: name}, blocks...); strings.Contains(page, "<blink") {
		t.Error("the name is in the page as it is")
	}
}

func TestTheScriptsCanShareOneScope(t *testing.T) {
	script := string(loadAssets().Script)
	if line := regexp.MustCompile(`(?m)^(import|export)\b.*`).FindString(script); line != "" {
		t.Errorf("the page has %q", line)
	}

	isDeclared := map[string]bool{}
	for _, match := range regexp.MustCompile(`(?m)^(?:const|let|class|function) (\w+)`).FindAllStringSubmatch(script, -1) {
		if isDeclared[match[1]] {
			t.Errorf("two scripts declare %s", match[1])
		}
		isDeclared[match[1]] = true
	}
	if !isDeclared["start"] {
		t.Error("no script declares start")
	}
}
