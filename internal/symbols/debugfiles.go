package symbols

import (
	"bytes"
	"debug/elf"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/ulikunitz/xz"
)

func buildID(file *elf.File) []byte {
	const noteHeader = 16
	note := sectionOf(file, ".note.gnu.build-id")
	return note[min(noteHeader, len(note)):]
}

// debugFiles lists the places where GDB looks for a file's separate debug information.
func debugFiles(path string, file *elf.File) []string {
	const root = "/usr/lib/debug"
	var paths []string
	if id := buildID(file); len(id) > 1 {
		paths = append(paths, fmt.Sprintf("%s/.build-id/%x/%x.debug", root, id[:1], id[1:]))
	}

	link, _, _ := strings.Cut(string(sectionOf(file, ".gnu_debuglink")), "\x00")
	if link != "" {
		folder := filepath.Dir(path)
		paths = append(paths, filepath.Join(folder, link), filepath.Join(folder, ".debug", link), filepath.Join(root, folder, link))
	}
	return paths
}

// openDebugFile returns nil for a file that is absent, or is from another build.
func openDebugFile(path string, wantedID []byte) *elf.File {
	file, err := elf.Open(path)
	if err != nil {
		return nil
	}
	if !bytes.Equal(buildID(file), wantedID) {
		file.Close()
		return nil
	}
	return file
}

// miniDebugInfo returns the file of local symbols that Fedora and its relatives leave in a stripped one, or nil.
func miniDebugInfo(file *elf.File) *elf.File {
	const largest = 256 << 20 // Symbols take a few megabytes, but a damaged section may unpack without end.
	packed, err := xz.NewReader(bytes.NewReader(sectionOf(file, ".gnu_debugdata")))
	if err != nil {
		return nil
	}
	data, _ := io.ReadAll(io.LimitReader(packed, largest))
	inner, _ := elf.NewFile(bytes.NewReader(data))
	return inner
}
