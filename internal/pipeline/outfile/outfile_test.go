package outfile

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/internal/testenv"
)

func TestFormatByName(t *testing.T) {
	const refused = ""
	for name, want := range map[string]string{
		"": "json", "x.out": "json", "x.json": "json", "x.trace.json": "json", "x.DOT": "dot", "x.gv": "dot",
		"x.csv": refused, "x.pdf": refused, "x.json.gz": refused,
	} {
		got, err := FormatByName(name, "json", "dot")
		if got != want || (err != nil) != (want == refused) {
			t.Errorf("%q: got %q and %v, want %q", name, got, err, want)
		}
	}
	if got, _ := FormatByName("x.trace.json", "json", "perfetto"); got != "perfetto" {
		t.Errorf("the longer ending gives %q", got)
	}
}

func TestMismatch(t *testing.T) {
	for _, c := range []struct{ name, format, want string }{
		{"x.csv", "json", "x.csv: the name promises csv, but it is written as json"},
		{"x.json", "perfetto", ""},
		{"x.txt", "a rankfile", ""},
	} {
		if got := Mismatch(c.name, c.format); got != c.want {
			t.Errorf("%s as %s: got %q, want %q", c.name, c.format, got, c.want)
		}
	}
}

var errDiskFull = errors.New("the disk is full")

// writing returns what writes a text, and then ends with the given error.
func writing(text string, end error) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return errors.Join(err, end)
	}
}

// expectFiles compares all that a folder holds, hidden files too, with a list such as "a=text b=text".
func expectFiles(t *testing.T, folder, want string) {
	t.Helper()
	entries, err := os.ReadDir(folder)
	if err != nil {
		t.Fatal(err)
	}
	var files []string
	for _, entry := range entries {
		content, _ := os.ReadFile(filepath.Join(folder, entry.Name()))
		files = append(files, entry.Name()+"="+string(content))
	}
	if got := strings.Join(files, " "); got != want {
		t.Errorf("the folder has %q, want %q", got, want)
	}
}

func TestOnlyACompleteFileReplacesTheOldOne(t *testing.T) {
	path := testenv.Save(t, "result", "old")
	if err := Write(path, writing("half", errDiskFull)); !errors.Is(err, errDiskFull) {
		t.Errorf("got %v", err)
	}
	expectFiles(t, filepath.Dir(path), "result=old")

	if err := Write(path, writing("new", nil)); err != nil {
		t.Fatal(err)
	}
	expectFiles(t, filepath.Dir(path), "result=new")
}

func TestALinkIsWrittenThrough(t *testing.T) {
	folder := filepath.Dir(testenv.Save(t, "target", "old"))
	link := filepath.Join(folder, "link")
	if err := os.Symlink("target", link); err != nil {
		t.Fatal(err)
	}
	if err := Write(link, writing("new", nil)); err != nil {
		t.Fatal(err)
	}
	expectFiles(t, folder, "link=new target=new")
}

func TestAFolderGetsAllFilesOrNone(t *testing.T) {
	for want, end := range map[string]error{"a=new": nil, "": errDiskFull} {
		folder := filepath.Join(t.TempDir(), "out")
		err := WriteFolder(folder, func(hidden string) error {
			testenv.Overwrite(t, filepath.Join(hidden, "a"), []byte("new"))
			return end
		})
		if !errors.Is(err, end) {
			t.Errorf("got %v, want %v", err, end)
		}
		expectFiles(t, folder, want)
	}
}
