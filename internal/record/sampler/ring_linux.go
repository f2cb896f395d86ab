package sampler

import (
	"bytes"
	"encoding/binary"
	"errors"
	"os"
	"slices"
	"sync/atomic"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/pathtune/pathtune/internal/record/spool"
)

// ring is the buffer into which the kernel writes one thread's samples, and the libraries that it maps.
type ring struct {
	sampling
	event   int
	mapped  []byte // a page of control, followed by data
	control *unix.PerfEventMmapPage
	data    []byte
	cpuTime uint64 // as of the latest sample, or 0 if samples were lost since
	isOver  bool

	samplesPath string
	namesPath   string
	// What is yet to be written to those files
	samples []byte
	names   []byte
	// earlySamples has all so far, while the period is short.
	earlySamples []byte
}

// sampling is how a thread is sampled. The period is in nanoseconds of its CPU time.
type sampling struct {
	period     uint64
	seesKernel bool
}

const (
	// ringBytes holds 1,365 samples. It counts against the memory that a user may lock.
	ringBytes = 64 << 10
	// drainEvery is well within the 2.7 s that a ring holds.
	drainEvery = 250 * time.Millisecond
)

// openEvent asks for the innermost address in the program, which is there also while the thread is in the kernel.
func openEvent(thread int, how sampling, moreBits uint64) (int, error) {
	const (
		anyCPU  = -1
		noGroup = -1

		onlyProgramAddresses = unix.PerfBitExcludeHv | unix.PerfBitExcludeCallchainKernel
		timesOnAllRecords    = unix.PerfBitUseClockID | unix.PerfBitSampleIDAll
		mappingsAndExecs     = unix.PerfBitMmap | unix.PerfBitComm | unix.PerfBitCommExec
	)
	attributes := unix.PerfEventAttr{
		Type:             unix.PERF_TYPE_SOFTWARE,
		Config:           unix.PERF_COUNT_SW_TASK_CLOCK,
		Sample:           how.period,
		Sample_type:      unix.PERF_SAMPLE_TIME | unix.PERF_SAMPLE_READ | unix.PERF_SAMPLE_CALLCHAIN,
		Sample_max_stack: 1,
		Clockid:          unix.CLOCK_MONOTONIC,
		Bits:             onlyProgramAddresses | timesOnAllRecords | mappingsAndExecs | moreBits,
	}
	attributes.Size = uint32(unsafe.Sizeof(attributes))
	if !how.seesKernel {
		attributes.Bits |= unix.PerfBitExcludeKernel
	}
	return unix.PerfEventOpen(&attributes, thread, anyCPU, noGroup, unix.PERF_FLAG_FD_CLOEXEC)
}

func openRing(thread int, how sampling, stem string, slot uint64) (*ring, error) {
	event, err := openEvent(thread, how, 0)
	if err != nil {
		return nil, err
	}
	page := os.Getpagesize()
	mapped, err := unix.Mmap(event, 0, page+max(ringBytes, page), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
	if err != nil {
		return nil, errors.Join(err, unix.Close(event))
	}

	return &ring{
		sampling:    how,
		event:       event,
		mapped:      mapped,
		control:     (*unix.PerfEventMmapPage)(unsafe.Pointer(&mapped[0])),
		data:        mapped[page:],
		samplesPath: spool.SamplesPath(stem, slot),
		namesPath:   stem + spool.NamesSuffix,
	}, nil
}

// drainUntil ends too when the thread has ended or begun another program.
func (r *ring) drainUntil(stop <-chan struct{}) {
	ticker := time.NewTicker(drainEvery)
	defer ticker.Stop()
	for !r.isOver {
		select {
		case <-stop:
			r.isOver = true
		case <-ticker.C:
			r.isOver = r.hasThreadEnded()
		}
		r.drain()
	}
	_ = unix.Munmap(r.mapped)
	unix.Close(r.event)
}

func (r *ring) hasThreadEnded() bool {
	asked := []unix.PollFd{{Fd: int32(r.event)}}
	_, err := unix.Poll(asked, 0)
	return err == nil && asked[0].Revents&unix.POLLHUP != 0
}

// drain moves what the kernel has written into the spool.
func (r *ring) drain() {
	r.addRecords(r.takeRecords())
	appendTo(r.samplesPath, r.samples)
	appendTo(r.namesPath, r.names)

	if r.period < spool.LongPeriod {
		r.earlySamples = append(r.earlySamples, r.samples...)
		if r.cpuTime >= spool.LongPeriodFrom && !r.isOver {
			r.lengthenPeriod()
		}
	}
	r.samples = r.samples[:0]
	r.names = r.names[:0]
}

// takeRecords copies the new records out of the ring, which they may wrap around, and gives their room back to the kernel.
func (r *ring) takeRecords() []byte {
	head := atomic.LoadUint64(&r.control.Data_head)
	tail := r.control.Data_tail
	size := head - tail
	start := tail % uint64(len(r.data))
	beforeWrap := min(size, uint64(len(r.data))-start)

	records := slices.Concat(r.data[start:start+beforeWrap], r.data[:size-beforeWrap])
	atomic.StoreUint64(&r.control.Data_tail, head)
	return records
}

// addRecords reads records that each begin with a struct perf_event_header. It stops at an exec, after which the addresses
// are another program's.
func (r *ring) addRecords(records []byte) {
	const headerBytes = 8
	for len(records) >= headerBytes {
		kind := binary.NativeEndian.Uint32(records)
		flags := binary.NativeEndian.Uint16(records[4:])
		size := int(binary.NativeEndian.Uint16(records[6:]))
		body := records[headerBytes:size]
		records = records[size:]

		switch kind {
		case unix.PERF_RECORD_SAMPLE:
			r.addSample(body)
		case unix.PERF_RECORD_MMAP:
			r.addMapping(body)
		case unix.PERF_RECORD_LOST:
			r.cpuTime = 0
		case unix.PERF_RECORD_COMM:
			if flags&unix.PERF_RECORD_MISC_COMM_EXEC != 0 {
				r.isOver = true
				return
			}
		}
	}
}

// lengthenPeriod thins out the samples so far to match, since each must stand for the same time as those to come.
func (r *ring) lengthenPeriod() {
	period := spool.LongPeriod
	_, _, errno := unix.Syscall(unix.SYS_IOCTL, uintptr(r.event), unix.PERF_EVENT_IOC_PERIOD, uintptr(unsafe.Pointer(&period)))
	if errno != 0 {
		return
	}

	info, err := os.Stat(r.samplesPath)
	if err == nil {
		err = os.Truncate(r.samplesPath, info.Size()-int64(len(r.earlySamples)))
	}
	if err == nil {
		appendTo(r.samplesPath, thinOut(r.earlySamples, r.period))
	}
	r.period = spool.LongPeriod
	r.earlySamples = nil
}

// thinOut takes samples of a shorter period, and keeps one for each long period.
func thinOut(samples []byte, period uint64) []byte {
	var kept []byte
	var covered uint64
	for sample := range slices.Chunk(samples, spool.SampleBytes) {
		covered += period
		if covered >= spool.LongPeriod {
			covered -= spool.LongPeriod
			kept = append(kept, sample...)
		}
	}
	return kept
}

const wordBytes = 8

func wordAt(body []byte, index int) uint64 { return binary.NativeEndian.Uint64(body[wordBytes*index:]) }

func (r *ring) addSample(body []byte) {
	const (
		timeWord    = 0
		cpuTimeWord = 1
		addressWord = 4 // It follows the length of the call chain, and a mark for the program's part of that.
	)
	taken := wordAt(body, timeWord)
	cpuTime := wordAt(body, cpuTimeWord)

	// Where the kernel keeps its own samples back, gaps in the CPU time show them. They would else count for the code around.
	if !r.seesKernel && r.cpuTime > 0 {
		periods := (cpuTime - r.cpuTime + r.period/2) / r.period
		for ; periods > 1; periods-- {
			r.samples = spool.AppendSample(r.samples, taken-(periods-1)*r.period, spool.InKernel)
		}
	}

	r.cpuTime = cpuTime
	if len(body)/wordBytes > addressWord {
		r.samples = spool.AppendSample(r.samples, taken, wordAt(body, addressWord))
	}
}

func (r *ring) addMapping(body []byte) {
	const (
		startWord  = 1 // It follows the ids of the process and the thread.
		lengthWord = 2
		offsetWord = 3
		pathWord   = 4
	)
	path, _, _ := bytes.Cut(body[wordBytes*pathWord:], []byte{0})
	info, err := os.Stat(string(path))
	if err != nil || !info.Mode().IsRegular() {
		return
	}

	start := wordAt(body, startWord)
	timeWord := len(body)/wordBytes - 1
	r.names = spool.AppendSegment(r.names, spool.Segment{
		Path:     string(path),
		Modified: info.ModTime().Unix(),
		Start:    start,
		End:      start + wordAt(body, lengthWord),
		Offset:   wordAt(body, offsetWord),
		Seen:     int64(wordAt(body, timeWord)),
	})
}

// appendTo reports no fault. Samples that are missing show when they are compared with the thread's CPU time.
func appendTo(path string, data []byte) {
	if len(data) == 0 {
		return
	}
	if file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666); err == nil {
		_, _ = file.Write(data)
		file.Close()
	}
}
