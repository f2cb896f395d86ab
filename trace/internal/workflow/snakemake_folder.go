package workflow

import (
	"archive/tar"
	"bytes"
	"cmp"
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

// The limits of the reader, in bytes. docs/formats.md lists them.
const (
	largestSnakemakeFile   = 512 << 20
	largestSnakemakeFolder = 2 << 30
)

// subfolder is one of the folders in .snakemake that are read. Its value is its usual name.
type subfolder string

const (
	metadataFolder   subfolder = "metadata"   // a file for each output
	logFolder        subfolder = "log"        // a file for each run
	incompleteFolder subfolder = "incomplete" // a file for each output that was begun and not finished
)

var subfolders = []subfolder{metadataFolder, logFolder, incompleteFolder}

// beside returns the subfolder's path, given that of the metadata.
func (s subfolder) beside(metadata string) string {
	if s == metadataFolder {
		return metadata
	}
	return filepath.Join(metadata, "..", string(s))
}

// snakemakeFolder is what matters of a .snakemake folder. Files are in order of their names.
type snakemakeFolder struct {
	metadata   []folderFile
	logs       []folderFile
	incomplete int
	size       int64 // of all that was read
}

type folderFile struct {
	path string // for messages
	name string // within its subfolder, without .gz
	text []byte
}

// SnakemakeMetadata returns the metadata folder that a folder is or holds, or nothing.
func SnakemakeMetadata(folder string) string {
	for _, below := range []string{".snakemake/metadata", "metadata"} {
		path := filepath.Join(folder, below)
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			return path
		}
	}
	if absolute, err := filepath.Abs(folder); err == nil && filepath.Base(absolute) == "metadata" {
		return folder
	}
	return ""
}

// metadataIn takes a folder without metadata for the metadata itself: it was copied under another name, and the user gave the format.
func metadataIn(folder string) string { return cmp.Or(SnakemakeMetadata(folder), folder) }

// IsTar reports whether a file begins like a tar file.
func IsTar(head []byte) bool {
	const magicOffset = 257 // in a POSIX header
	return len(head) > magicOffset && bytes.HasPrefix(head[magicOffset:], []byte("ustar"))
}

// IsOfSnakemake reports whether a file at a path is, or would be, part of what Snakemake recorded of the run in a folder.
func IsOfSnakemake(path, folder string) bool {
	metadata := metadataIn(folder)
	holdsPath := func(s subfolder) bool { return paths.Within(path, s.beside(metadata)) }
	return slices.ContainsFunc(subfolders, holdsPath) || isBenchmark(path)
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

func readSnakemakeFolder(path string) (*snakemakeFolder, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	folder := &snakemakeFolder{}
	if info.IsDir() {
		err = folder.readSubfolders(metadataIn(path))
	} else {
		err = folder.readTar(path)
	}
	if err != nil {
		return nil, err
	}

	byName := func(a, b folderFile) int { return strings.Compare(a.name, b.name) }
	slices.SortFunc(folder.metadata, byName)
	slices.SortFunc(folder.logs, byName)
	return folder, nil
}

// add takes in a file of a subfolder. It calls read, with a limit in bytes, only if it needs the text.
func (f *snakemakeFolder) add(in subfolder, name, path string, read func(limit int64) ([]byte, error)) error {
	if strings.HasPrefix(filepath.Base(name), ".") {
		return nil
	}
	if in == incompleteFolder {
		f.incomplete++
		return nil
	}

	text, err := read(min(largestSnakemakeFile, largestSnakemakeFolder-f.size))
	if err != nil {
		return err
	}
	f.size += int64(cap(text))
	file := folderFile{path: path, name: strings.TrimSuffix(name, ".gz"), text: text}
	if in == logFolder {
		f.logs = append(f.logs, file)
	} else {
		f.metadata = append(f.metadata, file)
	}
	return nil
}

func (f *snakemakeFolder) readSubfolders(metadata string) error {
	for _, in := range subfolders {
		root := in.beside(metadata)
		err := fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			path := filepath.Join(root, name)
			return f.add(in, name, path, func(limit int64) ([]byte, error) { return textfile.ReadFile(path, limit) })
		})
		// The other two only refine the model, and are often missing.
		if err != nil && in == metadataFolder {
			return err
		}
	}
	return nil
}

// tarMember matches the subfolder and the name of a member, whether the tar file was made above .snakemake or in it.
var tarMember = regexp.MustCompile(`^(?:.*\.snakemake/|\./)?(metadata|log|incomplete)/(.+)$`)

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

	archive := tar.NewReader(content)
	for {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		match := tarMember.FindStringSubmatch(header.Name)
		if match == nil || header.Typeflag != tar.TypeReg {
			continue
		}

		member := path + ":" + header.Name
		read := func(limit int64) ([]byte, error) { return textfile.ReadAll(member, archive, header.Size, limit) }
		if err := f.add(subfolder(match[1]), match[2], member, read); err != nil {
			return err
		}
	}

	if len(f.metadata) == 0 {
		return fmt.Errorf("%s: the tar file holds no .snakemake/metadata; unpack any other trace", path)
	}
	return nil
}
