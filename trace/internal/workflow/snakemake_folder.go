package workflow

import (
	"archive/tar"
	"bufio"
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
	workFolder string // empty for a tar file
	size       int64  // of all that was read
}

type folderFile struct {
	path string // for messages
	name string // within its subfolder, without .gz
	text []byte
}

// logSuffix ends the name of each log.
const logSuffix = ".snakemake.log"

// SnakemakeMetadata returns the metadata folder that a folder is, holds or lies beside, or nothing.
// Where there are only logs, as when the metadata is in a database, it returns where that folder would be.
func SnakemakeMetadata(folder string) string {
	for _, below := range []string{".snakemake", "."} {
		path := filepath.Join(folder, below, string(metadataFolder))
		info, err := os.Stat(path)
		if err == nil && info.IsDir() || holdsLogs(logFolder.beside(path)) {
			return path
		}
	}

	absolute, _ := filepath.Abs(folder) // without a working folder, no name fits
	switch name := subfolder(filepath.Base(absolute)); {
	case name == metadataFolder:
		return folder
	case name == logFolder && holdsLogs(folder):
		return filepath.Join(folder, "..", string(metadataFolder))
	}
	return ""
}

func holdsLogs(folder string) bool {
	entries, _ := os.ReadDir(folder) // a folder that cannot be listed holds none
	return slices.ContainsFunc(entries, func(entry os.DirEntry) bool { return strings.Contains(entry.Name(), logSuffix) })
}

// workFolderAround returns the folder that the paths of a run start from, given one of its subfolders, or where a loose log lies.
func workFolderAround(folder string) string {
	absolute, _ := filepath.Abs(folder) // without a working folder, no name fits
	if filepath.Base(filepath.Dir(absolute)) == ".snakemake" {
		return filepath.Join(folder, "..", "..")
	}
	return folder
}

// metadataIn takes a folder without metadata for the metadata itself: it was copied under another name, and the user gave the format.
func metadataIn(folder string) string { return cmp.Or(SnakemakeMetadata(folder), folder) }

// isTar reports whether a file begins like a tar file.
func isTar(head []byte) bool {
	const magicOffset = 257 // in a POSIX header
	return len(head) > magicOffset && bytes.HasPrefix(head[magicOffset:], []byte("ustar"))
}

// IsOfSnakemake reports whether a file at a path is, or would be, part of what Snakemake recorded of the run in a folder.
func IsOfSnakemake(path, folder string) bool {
	metadata := metadataIn(folder)
	holdsPath := func(s subfolder) bool { return paths.Within(path, s.beside(metadata)) }
	return slices.ContainsFunc(subfolders, holdsPath) || IsBenchmark(path)
}

func readSnakemakeFolder(path string, content io.Reader) (*snakemakeFolder, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	folder := &snakemakeFolder{}
	if info.IsDir() {
		folder.workFolder = workFolderAround(metadataIn(path))
		err = folder.readSubfolders(metadataIn(path))
	} else {
		err = folder.readFile(path, bufio.NewReader(content), info.Size())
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
		// Any of them may be missing.
		if err != nil && in != incompleteFolder && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// tarMember matches the subfolder and the name of a member, whether the tar file was made above .snakemake or in it.
var tarMember = regexp.MustCompile(`^(?:.*\.snakemake/|\./)?(metadata|log|incomplete)/(.+)$`)

// readFile reads a tar file, or a log by itself.
func (f *snakemakeFolder) readFile(path string, content *bufio.Reader, size int64) error {
	head, _ := content.Peek(content.Size()) // reading on reports any error
	if isTar(head) {
		return f.readTar(path, content)
	}
	f.workFolder = workFolderAround(filepath.Dir(path))
	text, err := textfile.ReadAll(path, content, size, largestSnakemakeFile)
	f.logs = []folderFile{{path: path, name: strings.TrimSuffix(path, ".gz"), text: text}}
	return err
}

func (f *snakemakeFolder) readTar(path string, content io.Reader) error {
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

	if len(f.metadata)+len(f.logs) == 0 {
		return fmt.Errorf("%s: the tar file holds no .snakemake/metadata or log; unpack any other trace", path)
	}
	return nil
}
