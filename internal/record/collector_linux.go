package record

import (
	"crypto/rand"
	"encoding/binary"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// collector samples the threads on this node with perf_event_open, from outside. So the program gets no signal, no further
// thread and no open file, and its samples outlive it. Each thread asks for that with a datagram; see pmpi/sampling.c.
type collector struct {
	name       string
	spool      string
	socket     *net.UnixConn
	seesKernel bool
	// probe keeps the kernel's hooks switched on, which else takes many milliseconds for each first thread.
	probe    int
	watches  map[slotKey]*watch
	serving  sync.WaitGroup
	watching sync.WaitGroup
}

// slotKey is a thread's file in the spool.
type slotKey struct{ Process, Slot uint64 }

type sampleRequest struct {
	slotKey
	ProcessID, ThreadID uint64
	NeedsAnswer         uint64
}

// watch is the draining of one thread's ring.
type watch struct {
	began      time.Time
	stop, done chan struct{}
}

// drainEvery is well within the 2.7 s that a ring holds.
const drainEvery = 250 * time.Millisecond

// startCollector returns nil where the kernel refuses. Threads then sample themselves with a timer.
func startCollector(spool string) *collector {
	if hasShiftedClock("self") {
		return nil
	}
	c := &collector{name: "pathtune-" + rand.Text(), spool: spool, seesKernel: true, watches: map[slotKey]*watch{}}
	var err error
	if c.probe, err = openEvent(os.Getpid(), sampling{samplePeriod, c.seesKernel}, unix.PerfBitDisabled); err != nil {
		c.seesKernel = false
		c.probe, err = openEvent(os.Getpid(), sampling{samplePeriod, c.seesKernel}, unix.PerfBitDisabled)
	}
	if err != nil {
		return nil
	}
	if c.socket, err = listen(c.name); err != nil {
		unix.Close(c.probe)
		return nil
	}
	c.serving.Go(c.serve)
	return c
}

// listen opens a socket with an abstract name, on which each datagram comes with its sender's identity.
func listen(name string) (*net.UnixConn, error) {
	socket, err := net.ListenUnixgram("unixgram", &net.UnixAddr{Name: "@" + name})
	if err != nil {
		return nil, err
	}
	raw, err := socket.SyscallConn()
	if err == nil {
		var optionErr error
		err = raw.Control(func(fd uintptr) { optionErr = unix.SetsockoptInt(int(fd), unix.SOL_SOCKET, unix.SO_PASSCRED, 1) })
		err = errors.Join(err, optionErr)
	}
	if err != nil {
		return nil, errors.Join(err, socket.Close())
	}
	return socket, nil
}

// hasShiftedClock reports whether a process is in a time namespace, which the times of samples know nothing of.
func hasShiftedClock(process string) bool {
	offsets, _ := os.ReadFile(filepath.Join("/proc", process, "timens_offsets"))
	return strings.ContainsAny(string(offsets), "123456789")
}

// address is what the recorder is told. It is empty if there is no collector.
func (c *collector) address() string {
	if c == nil {
		return ""
	}
	return c.name
}

// stop returns once all samples are in the spool.
func (c *collector) stop() {
	if c == nil {
		return
	}
	c.socket.Close()
	c.serving.Wait()
	for _, w := range c.watches {
		close(w.stop)
	}
	c.watching.Wait()
	unix.Close(c.probe)
}

func (c *collector) serve() {
	var request sampleRequest
	data := make([]byte, binary.Size(request))
	control := make([]byte, unix.CmsgSpace(unix.SizeofUcred))
	for {
		size, controlSize, _, sender, err := c.socket.ReadMsgUnix(data, control)
		if err != nil {
			return
		}
		_, err = binary.Decode(data[:size], binary.NativeEndian, &request)
		answer := []byte{0}
		if err == nil && isOwnProcess(control[:controlSize], request) && c.attach(request) {
			answer[0] = 1
		}
		if request.NeedsAnswer != 0 && sender != nil {
			_, _ = c.socket.WriteToUnix(answer, sender) // One that has gone needs none.
		}
	}
}

// isOwnProcess reports whether the sender is this user's, and has the same id here as it knows itself by.
func isOwnProcess(control []byte, request sampleRequest) bool {
	messages, err := unix.ParseSocketControlMessage(control)
	if err != nil || len(messages) != 1 {
		return false
	}
	sender, err := unix.ParseUnixCredentials(&messages[0])
	return err == nil && int(sender.Uid) == os.Getuid() && uint64(sender.Pid) == request.ProcessID
}

// periodAfter lets a thread get some samples even if it lives no longer than the one before it in its slot, which may be nil.
func periodAfter(earlier *watch) uint64 {
	const samplesWanted, shortestPeriod = 4, samplePeriod / 10
	if earlier == nil {
		return samplePeriod
	}
	return min(samplePeriod, max(shortestPeriod, uint64(time.Since(earlier.began))/samplesWanted))
}

func (c *collector) attach(request sampleRequest) bool {
	if request.NeedsAnswer != 0 && hasShiftedClock(fmt.Sprint(request.ProcessID)) {
		return false
	}
	stem := filepath.Join(c.spool, fmt.Sprintf("%016x", request.Process))
	earlier := c.watches[request.slotKey]
	r, err := openRing(int(request.ThreadID), sampling{periodAfter(earlier), c.seesKernel}, stem, request.Slot)
	if err != nil {
		return false
	}
	w := &watch{began: time.Now(), stop: make(chan struct{}), done: make(chan struct{})}
	c.watches[request.slotKey] = w
	if earlier != nil {
		close(earlier.stop)
	}
	c.watching.Go(func() {
		defer close(w.done)
		if earlier != nil { // whose samples come first in the file
			<-earlier.done
		}
		r.drainUntil(w.stop)
	})
	return true
}
