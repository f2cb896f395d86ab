package textfile

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
)

const (
	// Small is the limit for a file that describes no run, or is one of many that do.
	Small = 64 << 20
	// HeadBytes is how much of a file is looked at to tell its format.
	HeadBytes = 64 << 10
)

// Unzipped returns the content of a file that may be gzipped.
func Unzipped(name string, r io.Reader) (*bufio.Reader, error) {
	content := bufio.NewReaderSize(r, HeadBytes)
	if magic, _ := content.Peek(2); string(magic) != "\x1f\x8b" { // a fault shows again at the next read
		return content, nil
	}
	packed := &countingReader{Reader: content}
	unzipped, err := gzip.NewReader(packed)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return bufio.NewReaderSize(&bombGuard{countingReader{Reader: unzipped}, packed}, HeadBytes), nil
}

type countingReader struct {
	io.Reader
	count int64
}

func (r *countingReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	r.count += int64(n)
	return n, err
}

// bombGuard stops unpacking long before a limit on size would. Real records shrink 5 to 50-fold.
type bombGuard struct {
	countingReader
	packed *countingReader
}

func (r *bombGuard) Read(p []byte) (int, error) {
	const free, mostRatio = 16 << 20, 200
	if r.count > free && r.count > mostRatio*r.packed.count {
		return 0, errors.New("it unpacks to over 200 times its size, which is the limit; if it is a real record, gunzip it first")
	}
	return r.countingReader.Read(p)
}

// ReadAll decodes a file's content, up to a limit in whole MiB. Size is that on disk, or 0 if it is not known.
func ReadAll(name string, content io.Reader, size, limit int64) ([]byte, error) {
	var text bytes.Buffer
	if size <= limit {
		text.Grow(int(size) + bytes.MinRead)
		var err error
		if size, err = text.ReadFrom(io.LimitReader(Decode(content), limit+1)); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	if size > limit {
		return nil, fmt.Errorf("%s: the text is larger than the limit of %d MiB", name, limit>>20)
	}
	return text.Bytes(), nil
}

// ReadFile returns the text of a file that may be gzipped.
func ReadFile(path string, limit int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	content, err := Unzipped(path, file)
	if err != nil {
		return nil, err
	}
	return ReadAll(path, content, 0, limit)
}
