package text

import (
	"encoding/json"
	"io"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/pathtune/pathtune/internal/report/document"
	"github.com/pathtune/pathtune/internal/testenv"
)

func written(t *testing.T, write func(io.Writer, *document.Document) error, blocks ...document.Block) string {
	t.Helper()
	var out strings.Builder
	if err := write(&out, &document.Document{Blocks: blocks}); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestTextLeavesOutWhatOnlyAPageShows(t *testing.T) {
	figure := document.Timeline{Gap: "no"}
	blocks := []document.Block{document.Aside("no"), document.Alert("a_b"), figure, document.Drawing("|x=\n|y\n"), document.Bars{}}
	if got := written(t, WritePlain, blocks...); got != "a_b\n\n|x=\n|y\n" {
		t.Errorf("plain text is %q", got)
	}
	if got := written(t, WriteMarkdown, blocks...); got != "a\\_b\n\n    |x=\n    |y\n" {
		t.Errorf("Markdown is %q", got)
	}
}

func TestTextIsFlushLeftAndNumbersFlushRight(t *testing.T) {
	table := document.Table{Header: []string{"Name", "Time"}, TextColumns: 1, Rows: [][]string{{"a", "1"}, {"longer", "123456"}}}
	lines := slices.Collect(strings.Lines(written(t, WritePlain, table)))
	if len(lines) != 3 || len(lines[1]) != len(lines[2]) || strings.Index(lines[1], "a") != strings.Index(lines[2], "longer") {
		t.Errorf("got %q", lines)
	}
}

func TestWrappingKeepsTheWordsAndTheWidth(t *testing.T) {
	testenv.Check(t, 100, func(t *rapid.T) {
		words := rapid.SliceOfN(rapid.StringMatching(`[a-zµ]{1,120}`), 1, 40).Draw(t, "words")
		wrapped := wrap(strings.Join(words, " "), 0)
		if !slices.Equal(strings.Fields(wrapped), words) {
			t.Fatalf("the words became %q", wrapped)
		}
		for line := range strings.SplitSeq(wrapped, "\n") {
			if utf8.RuneCountInString(line) > lineWidth && strings.Contains(line, " ") {
				t.Fatalf("%q is too long", line)
			}
		}
	})
}

func TestANameIsNoMarkup(t *testing.T) {
	got := written(t, WriteMarkdown, document.Paragraph("operator<|*[x]"))
	if want := `operator&lt;\|\*\[x\]` + "\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestANameIsNoFormula(t *testing.T) {
	for name, want := range map[string]string{"=A1": "'=A1", "+1": "'+1", "a; @b": "a;' @b", "a-b": "a-b"} {
		if got := CSVText(name); got != want {
			t.Errorf("%q became %q, want %q", name, got, want)
		}
	}
}

func TestJSONIsSafeToShowAndReadsBack(t *testing.T) {
	const name = "vector<int>\x1b\u009b\u202e"
	var out strings.Builder
	if err := WriteJSON(&out, name); err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(out.String(), "vector<int>") || strings.ContainsAny(out.String(), "\x1b\u009b\u202e") {
		t.Errorf("got %q", out.String())
	}
	var read string
	if err := json.Unmarshal([]byte(out.String()), &read); err != nil || read != name {
		t.Errorf("it reads back as %q: %v", read, err)
	}
}
