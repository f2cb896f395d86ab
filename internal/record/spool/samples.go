package spool

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"os"
	"time"
)

// The collector writes a thread's samples beside its records, as pairs of words: a time and an address.
const (
	samplesSuffix = ".samples"
	// SampleBytes is the size of one sample.
	SampleBytes = 2 * wordBytes
	// InKernel stands for the address of a sample that the kernel kept to itself.
	InKernel = math.MaxUint64
)

// The periods of sampling, in nanoseconds of a thread's CPU time. In a virtual machine a sample costs a program some 50 µs,
// with the caches that it cools. So a thread gets the short period only until the long one gives it enough samples.
const (
	ShortPeriod = uint64(2 * time.Millisecond)
	LongPeriod  = uint64(4 * time.Millisecond)
	// LongPeriodFrom is the CPU time for 500 samples, which tell a function's share to within 5 points: the 95% interval
	// of a binomial share is then at most 4.4 points to either side.
	LongPeriodFrom = 500 * LongPeriod
)

// SamplesPath returns the file for the samples of the threads that use a process's file of records with the given number.
func SamplesPath(stem string, slot uint64) string {
	return fmt.Sprintf("%s.%04d%s", stem, slot, samplesSuffix)
}

// AppendSample encodes a sample.
func AppendSample(data []byte, time, address uint64) []byte {
	data = binary.LittleEndian.AppendUint64(data, time)
	return binary.LittleEndian.AppendUint64(data, address)
}

// Samples reads a file of samples. It always holds the next one.
type Samples struct {
	Time    int64     // math.MaxInt64 at the end
	Address [1]uint64 // an array, so that it can be passed as a call path without allocating
	Count   uint64    // of those read so far

	file *os.File
	in   *bufio.Reader
}

func openSamples(path string) (*Samples, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	samples := &Samples{file: file, in: bufio.NewReader(file)}
	samples.Advance()
	return samples, nil
}

// Advance moves on to the next sample.
func (s *Samples) Advance() {
	var sample [SampleBytes]byte
	if _, err := io.ReadFull(s.in, sample[:]); err != nil {
		s.Time = math.MaxInt64
		return
	}
	s.Time = int64(binary.LittleEndian.Uint64(sample[:]))
	s.Address[0] = binary.LittleEndian.Uint64(sample[wordBytes:])
	s.Count++
}
