package record

import (
	"bufio"
	"encoding/binary"
	"io"
	"math"
	"os"
	"time"

	"github.com/pathtune/pathtune/internal/accounting"
	"github.com/pathtune/pathtune/internal/otf2"
)

// The collector writes a thread's samples beside its records, as pairs of words: a time and an address.
const (
	samplesSuffix = ".samples"
	// In a virtual machine a sample costs a program some 50 µs, with the caches that it cools. So a thread gets the shorter
	// period only until the longer one would have given it 500, which tell a function's share to within 5 points.
	samplePeriod     = uint64(2 * time.Millisecond)
	longSamplePeriod = uint64(4 * time.Millisecond)
	longPeriodFrom   = 500 * longSamplePeriod
	sampleBytes      = 16
	// inKernel stands for the address of a sample that the kernel kept to itself.
	inKernel = math.MaxUint64
)

// collected reads such a file.
type collected struct {
	file    *os.File
	in      *bufio.Reader
	count   uint64
	time    int64 // of the next sample, or math.MaxInt64 at the end
	address [1]uint64
}

func openCollected(path string) (*collected, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	c := &collected{file: file, in: bufio.NewReader(file)}
	c.advance()
	return c, nil
}

func (c *collected) advance() {
	var pair [sampleBytes]byte
	c.time = math.MaxInt64
	if _, err := io.ReadFull(c.in, pair[:]); err == nil {
		c.time = int64(binary.LittleEndian.Uint64(pair[:]))
		c.address[0] = binary.LittleEndian.Uint64(pair[8:])
		c.count++
	}
}

// catchUp writes the collected samples up to a time. It must come before any event of that time.
func (t *thread) catchUp(time int64) { t.noteSamples(time, time) }

// noteSamples writes those up to a time, and none of them later than the latest.
func (t *thread) noteSamples(until, latest int64) {
	for c := t.collected; c != nil && c.time < until; c.advance() {
		t.noteSample(c.time, min(c.time, latest), c.address[:])
	}
}

// noteSample passes over one within a call whose time is known.
func (t *thread) noteSample(taken, shown int64, addresses []uint64) {
	if t.life == nil || !t.isSampled || !t.runsUnhookedCode() {
		return
	}
	p := t.placeOf(addresses[0], taken)
	if t.burst.isInCall(taken, p) {
		if t.burst.hasUntimed {
			t.moveTo(shown, otf2.ContextSample, t.burst.nextCall())
		}
		return
	}
	t.samples++
	switch name := t.Regions[p.regions[0]].Name; {
	case name == mpiRegion.Name:
		t.samplesInMPI++
	case len(t.teams) > 0 && (name == openMPRegion.Name || name == yieldRegion.Name):
		t.samplesInOpenMP++
	}
	t.moveTo(shown, otf2.ContextSample, t.contextAt(addresses, taken, true))
}

// countMissingSamples compares the collected samples with the CPU time. They fall short if the collector was killed or could
// not keep up.
func (t *thread) countMissingSamples() {
	// A thread's first and last period may have none, and nor has the time of switching to it.
	const periodsMissedByLife = 2
	if t.IsCollected == 0 || t.spooled.IsSampled == 0 {
		return
	}
	covered := periodsMissedByLife * (t.endedLives + 1) * longSamplePeriod
	if t.collected != nil {
		covered += t.collected.count * longSamplePeriod
	}
	if float64(covered)+noticeableShare*float64(t.spent.Wall) < float64(t.spent.CPU) {
		t.losses[accounting.UnsampledTime] += t.spent.CPU - covered
	}
}
