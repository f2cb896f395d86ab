package record

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync/atomic"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// ring is the buffer into which the kernel writes one thread's samples, and the libraries that it maps.
type ring struct {
	event   int
	mapped  []byte
	control *unix.PerfEventMmapPage
	data    []byte
	sampling
	cpuTime uint64 // as of the latest sample
	isOver  bool

	samplesPath, namesPath string
	samples, names         []byte // yet to be written
	early                  []byte // all samples so far, while the period is short
}

// sampling is how a thread is sampled. The period is in nanoseconds of its CPU time.
type sampling struct {
	period     uint64
	seesKernel bool
}

// ringBytes holds 1,365 samples. It counts against the memory that a user may lock.
const ringBytes = 64 << 10

// openEvent asks for the innermost address in the program, which is there also while the thread is in the kernel.
func openEvent(thread int, how sampling, moreBits uint64) (int, error) {
	attributes := unix.PerfEventAttr{
		Type: unix.PERF_TYPE_SOFTWARE, Config: unix.PERF_COUNT_SW_TASK_CLOCK, Sample: how.period,
		Sample_type:      unix.PERF_SAMPLE_TIME | unix.PERF_SAMPLE_READ | unix.PERF_SAMPLE_CALLCHAIN,
		Sample_max_stack: 1,
		Clockid:          unix.CLOCK_MONOTONIC,
		Bits: moreBits | unix.PerfBitExcludeHv | unix.PerfBitExcludeCallchainKernel | unix.PerfBitUseClockID |
			unix.PerfBitMmap | unix.PerfBitComm | unix.PerfBitCommExec | unix.PerfBitSampleIDAll,
	}
	attributes.Size = uint32(unsafe.Sizeof(attributes))
	if !how.seesKernel {
		attributes.Bits |= unix.PerfBitExcludeKernel
	}
	const anyCPU, noGroup = -1, -1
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
		event: event, mapped: mapped, control: (*unix.PerfEventMmapPage)(unsafe.Pointer(&mapped[0])), data: mapped[page:],
		sampling: how, samplesPath: fmt.Sprintf("%s.%04d%s", stem, slot, samplesSuffix), namesPath: stem + ".names",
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

func (r *ring) drain() {
	const headerBytes = 8
	head := atomic.LoadUint64(&r.control.Data_head)
	tail := r.control.Data_tail
	start := tail % uint64(len(r.data))
	beforeWrap := min(head-tail, uint64(len(r.data))-start)
	records := slices.Concat(r.data[start:start+beforeWrap], r.data[:head-tail-beforeWrap])
	atomic.StoreUint64(&r.control.Data_tail, head)
	for len(records) >= headerBytes {
		kind := binary.NativeEndian.Uint32(records)
		flags := binary.NativeEndian.Uint16(records[4:])
		size := int(binary.NativeEndian.Uint16(records[6:]))
		if kind == unix.PERF_RECORD_COMM && flags&unix.PERF_RECORD_MISC_COMM_EXEC != 0 {
			r.isOver = true
			break
		}
		switch body := records[headerBytes:size]; kind {
		case unix.PERF_RECORD_SAMPLE:
			r.addSample(body)
		case unix.PERF_RECORD_MMAP:
			r.addMapping(body)
		case unix.PERF_RECORD_LOST:
			r.cpuTime = 0
		}
		records = records[size:]
	}
	appendTo(r.samplesPath, r.samples)
	appendTo(r.namesPath, r.names)
	if r.period < longSamplePeriod {
		r.early = append(r.early, r.samples...)
		if r.cpuTime >= longPeriodFrom && !r.isOver {
			r.lengthenPeriod()
		}
	}
	r.samples = r.samples[:0]
	r.names = r.names[:0]
}

// lengthenPeriod thins out the samples so far to match, since each must stand for the same time as those to come.
func (r *ring) lengthenPeriod() {
	period := longSamplePeriod
	_, _, errno := unix.Syscall(unix.SYS_IOCTL, uintptr(r.event), unix.PERF_EVENT_IOC_PERIOD, uintptr(unsafe.Pointer(&period)))
	if errno != 0 {
		return
	}
	var kept []byte
	covered := uint64(0)
	for pair := range slices.Chunk(r.early, sampleBytes) {
		covered += r.period
		if covered >= longSamplePeriod {
			covered -= longSamplePeriod
			kept = append(kept, pair...)
		}
	}
	info, err := os.Stat(r.samplesPath)
	if err == nil && os.Truncate(r.samplesPath, info.Size()-int64(len(r.early))) == nil {
		appendTo(r.samplesPath, kept)
	}
	r.period = longSamplePeriod
	r.early = nil
}

func wordAt(body []byte, index int) uint64 { return binary.NativeEndian.Uint64(body[8*index:]) }

// addSample takes the time, the CPU time, the length of the path, a mark for the program's part of it, and the address.
// Where the kernel keeps its own samples back, the gaps in the CPU time show them. They would else count for the code around.
func (r *ring) addSample(body []byte) {
	const wordsWithAddress = 5
	taken, cpuTime := wordAt(body, 0), wordAt(body, 1)
	add := func(time, address uint64) {
		r.samples = binary.LittleEndian.AppendUint64(r.samples, time)
		r.samples = binary.LittleEndian.AppendUint64(r.samples, address)
	}
	if !r.seesKernel && r.cpuTime > 0 {
		periods := (cpuTime - r.cpuTime + r.period/2) / r.period
		for ; periods > 1; periods-- {
			add(taken-(periods-1)*r.period, inKernel)
		}
	}
	r.cpuTime = cpuTime
	if len(body) >= 8*wordsWithAddress {
		add(taken, wordAt(body, wordsWithAddress-1))
	}
}

// addMapping takes two ids, the address, the length, the offset, the path and the time. The line is as pmpi/maps.c writes it.
func (r *ring) addMapping(body []byte) {
	const pathAt = 32
	path, _, _ := bytes.Cut(body[pathAt:], []byte{0})
	info, err := os.Stat(string(path))
	if err != nil || !info.Mode().IsRegular() {
		return
	}
	start, length, offset := wordAt(body, 1), wordAt(body, 2), wordAt(body, 3)
	seen := wordAt(body, len(body)/8-1)
	r.names = fmt.Appendf(r.names, "map %d %d %d %d %d %s\x00", seen, start, start+length, offset, info.ModTime().Unix(), path)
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
