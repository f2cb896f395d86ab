package textfile

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"os"
)

const (
	maxTextBytes = 4 << 30
	// HeadBytes is how much of a file is looked at to tell its format.
	HeadBytes = 64 << 10
)

// Unzipped returns the content of a file that may be gzipped.
func Unzipped(name string, r io.Reader) (*bufio.Reader, error) {
	content := bufio.NewReaderSize(r, HeadBytes)
	if magic, _ := content.Peek(2); string(magic) != "\x1f\x8b" { // a fault shows again at the next read
		return content, nil
	}
	unzipped, err := gzip.NewReader(content)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return bufio.NewReaderSize(unzipped, HeadBytes), nil
}

// ReadAll decodes a file's content. Size is that on disk, or 0 if it is not known.
func ReadAll(name string, content io.Reader, size int64) ([]byte, error) {
	var text bytes.Buffer
	if size <= maxTextBytes {
		text.Grow(int(size) + bytes.MinRead)
		var err error
		if size, err = text.ReadFrom(io.LimitReader(Decode(content), maxTextBytes+1)); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	if size > maxTextBytes {
		return nil, fmt.Errorf("%s: the text is larger than the limit of 4 GiB", name)
	}
	return text.Bytes(), nil
}

// ReadFile returns the text of a file that may be gzipped.
func ReadFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	content, err := Unzipped(path, file)
	if err != nil {
		return nil, err
	}
	return ReadAll(path, content, 0)
}
