package source

import (
	"hash/crc32"
	"os"
	"strings"
)

// largestFile is the size in bytes above which a source file is passed over. It is a judgement.
const largestFile = 16 << 20

func readFile(path string) []byte {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() > largestFile {
		return nil
	}
	content, _ := os.ReadFile(path) // A file that cannot be read is not at hand.
	return content
}

// Checksum returns that of a source file as it is now, or 0 if it is not at hand.
func Checksum(path string) uint32 { return crc32.ChecksumIEEE(readFile(path)) }

// Files gives the text of lines, from the source files that are still as they were when a run was recorded.
type Files struct {
	checksums map[string]uint32
	lines     map[string][]string
}

// NewFiles takes the recorded checksum of each file, by its path. No other file is ever opened.
func NewFiles(checksums map[string]uint32) Files {
	return Files{checksums: checksums, lines: map[string][]string{}}
}

// Text returns a line with single spaces between its words, or nothing if it is not at hand.
func (f Files) Text(line Line) string {
	recorded := f.checksums[line.File]
	if recorded == 0 {
		return ""
	}
	lines, isRead := f.lines[line.File]
	if !isRead {
		if content := readFile(line.File); crc32.ChecksumIEEE(content) == recorded {
			lines = strings.Split(strings.ToValidUTF8(string(content), "\uFFFD"), "\n")
		}
		f.lines[line.File] = lines
	}
	if line.Number < 1 || line.Number > len(lines) {
		return ""
	}
	return strings.Join(strings.Fields(lines[line.Number-1]), " ")
}
