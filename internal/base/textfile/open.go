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
	// Small is the limit in bytes for a file that describes no run, or is one of many that do.
	Small = 64 << 20
	// HeadBytes is how much of a file is looked at to tell its format.
	HeadBytes = 64 << 10
)

// Unzipped returns the content of a file that may be gzipped.
func Unzipped(name string, r io.Reader) (*bufio.Reader, error) {
	const gzipMagic = "\x1f\x8b"
	content := bufio.NewReaderSize(r, HeadBytes)
	magic, _ := content.Peek(len(gzipMagic)) // An error shows again at the next read.
	if string(magic) != gzipMagic {
		return content, nil
	}

	packed := &countingReader{Reader: content}
	unzipped, err := gzip.NewReader(packed)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	guard := &bombGuard{packed: packed, unpacked: &countingReader{Reader: unzipped}}
	return bufio.NewReaderSize(guard, HeadBytes), nil
}

// OpenUnzipped is Unzipped for the file at a path. It tells onRead of each batch of the file's own bytes.
func OpenUnzipped(path string, onRead func(bytes int)) (io.ReadCloser, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	content, err := Unzipped(path, io.TeeReader(file, watcher(onRead)))
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return struct {
		io.Reader
		io.Closer
	}{content, file}, nil
}

type watcher func(bytes int)

func (w watcher) Write(p []byte) (int, error) {
	w(len(p))
	return len(p), nil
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

// bombGuard stops a small file that unpacks to a huge one, long before a limit on size would.
type bombGuard struct {
	packed   *countingReader
	unpacked *countingReader
}

func (r *bombGuard) Read(p []byte) (int, error) {
	const (
		alwaysAllowed = 16 << 20 // bytes
		highestRatio  = 200      // Real records shrink 5 to 50-fold.
	)
	if r.unpacked.count > alwaysAllowed && r.unpacked.count > highestRatio*r.packed.count {
		return 0, errors.New("it unpacks to over 200 times its size, which is the limit; if it is a real record, gunzip it first")
	}
	return r.unpacked.Read(p)
}

// ReadAll decodes a file's content, up to a limit in bytes that is a whole number of MiB.
// Size is that on disk, or 0 if it is not known.
func ReadAll(name string, content io.Reader, size, limit int64) ([]byte, error) {
	if size > limit {
		return nil, tooLarge(name, limit)
	}

	text, err := readUpTo(name, content, size, limit)
	if err != nil || isDecoded(text) {
		return text, err
	}
	return readUpTo(name, Decode(bytes.NewReader(text)), int64(len(text)), limit)
}

func readUpTo(name string, content io.Reader, expectedSize, limit int64) ([]byte, error) {
	// Unlike a buffer that grows, make does not touch fresh memory to clear it.
	text := bytes.NewBuffer(make([]byte, 0, expectedSize+bytes.MinRead))
	size, err := text.ReadFrom(io.LimitReader(content, limit+1))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if size > limit {
		return nil, tooLarge(name, limit)
	}
	return text.Bytes(), nil
}

func tooLarge(name string, limit int64) error {
	return fmt.Errorf("%s: the text is larger than the limit of %d MiB", name, limit>>20)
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
