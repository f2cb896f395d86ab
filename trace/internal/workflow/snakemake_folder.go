package workflow

import (
	"archive/tar"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/pathtune/pathtune/internal/base/paths"
	"github.com/pathtune/pathtune/internal/base/textfile"
)

// snakemakeFolder is what matters of a .snakemake folder. Files are in order of their names.
type snakemakeFolder struct {
	metadata, logs []folderFile
	incomplete     int
	size           int64
}

// room is the limit for the next file, with which all stay within 2 GiB.
func (f *snakemakeFolder) room() int64 { return min(512<<20, 2<<30-f.size) }

type folderFile struct {
	path, name string // the name is from its part of the folder on, without .gz
	text       []byte
}

// SnakemakeMetadata returns the metadata folder that a folder is or holds, or nothing.
func SnakemakeMetadata(folder string) string {
	for _, below := range []string{".snakemake/metadata", "metadata"} {
		if info, err := os.Stat(filepath.Join(folder, below)); err == nil && info.IsDir() {
			return filepath.Join(folder, below)
		}
	}
	if whole, err := filepath.Abs(folder); err == nil && filepath.Base(whole) == "metadata" {
		return folder
	}
	return ""
}

// IsTar reports whether a file begins like a tar file.
func IsTar(head []byte) bool {
	const magicAt = 257
	return len(head) > magicAt && strings.HasPrefix(string(head[magicAt:]), "ustar")
}

func readSnakemakeFolder(path string) (*snakemakeFolder, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	f := &snakemakeFolder{}
	if info.IsDir() {
		err = f.readDirectories(path)
	} else {
		err = f.readTar(path)
	}
	for _, files := range [][]folderFile{f.metadata, f.logs} {
		slices.SortFunc(files, func(a, b folderFile) int { return strings.Compare(a.name, b.name) })
	}
	return f, err
}

func (f *snakemakeFolder) add(part, name, path string, read func() ([]byte, error)) (err error) {
	file := folderFile{path: path, name: strings.TrimSuffix(name, ".gz")}
	switch {
	case strings.HasPrefix(filepath.Base(name), "."):
	case part == "incomplete":
		f.incomplete++
	case part == "log":
		file.text, err = read()
		f.logs = append(f.logs, file)
	default:
		file.text, err = read()
		f.metadata = append(f.metadata, file)
	}
	f.size += int64(cap(file.text))
	return err
}

// snakemakeParts returns the folders that are read, by their usual names.
func snakemakeParts(folder string) map[string]string {
	metadata := SnakemakeMetadata(folder)
	if metadata == "" { // it was copied under another name, and the format is given
		metadata = folder
	}
	return map[string]string{
		"metadata":   metadata,
		"log":        filepath.Join(metadata, "..", "log"),
		"incomplete": filepath.Join(metadata, "..", "incomplete"),
	}
}

// IsOfSnakemake reports whether a file at a path is, or would be, part of what Snakemake recorded of the run in a folder.
func IsOfSnakemake(path, folder string) bool {
	for _, part := range snakemakeParts(folder) {
		if paths.Within(path, part) {
			return true
		}
	}
	return isBenchmark(path)
}

// isBenchmark goes by the header line, since a rule may put its benchmark file anywhere.
func isBenchmark(path string) bool {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return false
	}
	text, err := textfile.ReadFile(path, textfile.Small)
	return err == nil && bytes.HasPrefix(text, []byte("s\th:m:s"))
}

func (f *snakemakeFolder) readDirectories(folder string) error {
	for part, root := range snakemakeParts(folder) {
		err := fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			path := filepath.Join(root, name)
			return f.add(part, name, path, func() ([]byte, error) { return textfile.ReadFile(path, f.room()) })
		})
		if err != nil && part == "metadata" { // the other two only refine
			return err
		}
	}
	return nil
}

var folderPart = regexp.MustCompile(`^(?:.*\.snakemake/|\./)?(metadata|log|incomplete)/(.+)$`)

func (f *snakemakeFolder) readTar(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	content, err := textfile.Unzipped(path, file)
	if err != nil {
		return err
	}
	for archive := tar.NewReader(content); ; {
		header, err := archive.Next()
		switch {
		case errors.Is(err, io.EOF) && len(f.metadata) == 0:
			return fmt.Errorf("%s: the tar file holds no .snakemake/metadata; unpack any other trace", path)
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return fmt.Errorf("%s: %w", path, err)
		}
		if match := folderPart.FindStringSubmatch(header.Name); match != nil && header.Typeflag == tar.TypeReg {
			member := path + ":" + header.Name
			if err := f.add(match[1], match[2], member, func() ([]byte, error) { return textfile.ReadAll(member, archive, header.Size, f.room()) }); err != nil {
				return err
			}
		}
	}
}
