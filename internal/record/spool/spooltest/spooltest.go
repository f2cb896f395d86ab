// Package spooltest writes spools for tests, without running a program.
// A test describes each thread's file by its header and its records, and Write lays them out as the recorder would.
package spooltest

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"testing"

	"github.com/pathtune/pathtune/internal/record/spool"
	"github.com/pathtune/pathtune/internal/testenv"
)

// bufferWords is small, so that most files have both flushed words and buffered ones.
const bufferWords = 16

// New makes an empty spool within a temporary folder, and returns its path.
func New(t testing.TB) string {
	t.Helper()
	folder := filepath.Join(t.TempDir(), spool.Folder)
	if err := os.Mkdir(folder, 0o700); err != nil {
		t.Fatal(err)
	}
	return folder
}

// Record returns a record.
func Record(time int64, kind spool.Kind, values ...uint64) spool.Record {
	return spool.Record{Kind: kind, Time: time, Values: values}
}

// Write writes a thread's file of version 2, such as "a.0000", into a spool. It fills in the header's magic and sizes.
func Write(t testing.TB, folder, name string, header spool.Header, records ...spool.Record) {
	t.Helper()
	var words []uint64
	for _, record := range records {
		words = append(words, uint64(record.Kind)|uint64(len(record.Values))<<8, uint64(record.Time))
		words = append(words, record.Values...)
	}
	flushed := len(words) - len(words)%bufferWords
	buffer := make([]uint64, bufferWords)
	copy(buffer, words[flushed:])

	header.Magic = [8]byte([]byte(spool.MagicOfVersion2))
	header.Capacity = bufferWords
	header.Written = uint64(len(words))
	header.Flushed = uint64(flushed)
	data, err := binary.Append(nil, binary.LittleEndian, header)
	if err != nil {
		t.Fatal(err)
	}
	for _, word := range append(buffer, words[:flushed]...) {
		data = binary.LittleEndian.AppendUint64(data, word)
	}
	testenv.Overwrite(t, filepath.Join(folder, name), data)
}

// World is the handle of MPI_COMM_WORLD in the headers that Rank returns.
const World = 91

// Rank returns the header of a rank's first thread, which began at the time 1000 and has ended.
func Rank(rank, ranks uint64) spool.Header {
	return spool.Header{
		HeaderOfVersion1: spool.HeaderOfVersion1{Job: 1, Rank: rank, Ranks: ranks, World: World, Began: 1000},
		ID:               10 + rank,
		HasEnded:         1,
	}
}

// Process returns the header of the first thread of a process without MPI, which has not ended.
func Process(id, parentID uint64, began int64) spool.Header {
	return spool.Header{HeaderOfVersion1: spool.HeaderOfVersion1{Began: began}, ID: id, ParentID: parentID}
}
