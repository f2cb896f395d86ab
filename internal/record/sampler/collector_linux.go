package sampler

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

	"github.com/pathtune/pathtune/internal/record/spool"
)

// Collector samples the threads on this node that ask for it. A nil Collector is valid, and samples nothing.
type Collector struct {
	name       string
	folder     string // the spool
	socket     *net.UnixConn
	seesKernel bool
	// probe is an event that keeps the kernel's hooks switched on, which else takes many milliseconds for each first thread.
	probe    int
	watches  map[slotKey]*watch
	serving  sync.WaitGroup
	watching sync.WaitGroup
}

// slotKey is a file of records in the spool, which serves one thread after another.
type slotKey struct {
	Process uint64 // the stem of the process's files
	Slot    uint64
}

// sampleRequest is the datagram that pmpi/sampling.c sends.
type sampleRequest struct {
	slotKey
	ProcessID   uint64
	ThreadID    uint64
	NeedsAnswer uint64
}

// watch is the goroutine that drains one thread's ring.
type watch struct {
	began time.Time
	stop  chan struct{}
	done  chan struct{}
}

// Start starts a collector that writes into the spool in a folder. It returns nil where the kernel refuses.
func Start(folder string) *Collector {
	if hasShiftedClock("self") {
		return nil
	}
	probe, seesKernel, err := openProbe()
	if err != nil {
		return nil
	}
	name := "pathtune-" + rand.Text()
	socket, err := listen(name)
	if err != nil {
		unix.Close(probe)
		return nil
	}

	c := &Collector{name: name, folder: folder, socket: socket, seesKernel: seesKernel, probe: probe, watches: map[slotKey]*watch{}}
	c.serving.Go(c.serve)
	return c
}

// openProbe finds out what the kernel allows: samples in its own code too, only those in the program, or none.
func openProbe() (event int, seesKernel bool, err error) {
	event, err = openEvent(os.Getpid(), sampling{period: spool.ShortPeriod, seesKernel: true}, unix.PerfBitDisabled)
	if err == nil {
		return event, true, nil
	}
	event, err = openEvent(os.Getpid(), sampling{period: spool.ShortPeriod}, unix.PerfBitDisabled)
	return event, false, err
}

// listen opens a socket with an abstract name, on which each datagram comes with its sender's identity.
func listen(name string) (*net.UnixConn, error) {
	socket, err := net.ListenUnixgram("unixgram", &net.UnixAddr{Name: "@" + name})
	if err != nil {
		return nil, err
	}
	if err := askForCredentials(socket); err != nil {
		return nil, errors.Join(err, socket.Close())
	}
	return socket, nil
}

func askForCredentials(socket *net.UnixConn) error {
	raw, err := socket.SyscallConn()
	if err != nil {
		return err
	}
	var optionErr error
	err = raw.Control(func(fd uintptr) {
		optionErr = unix.SetsockoptInt(int(fd), unix.SOL_SOCKET, unix.SO_PASSCRED, 1)
	})
	return errors.Join(err, optionErr)
}

// hasShiftedClock reports whether a process is in a time namespace, which the times of samples know nothing of.
func hasShiftedClock(process string) bool {
	offsets, _ := os.ReadFile(filepath.Join("/proc", process, "timens_offsets"))
	return strings.ContainsAny(string(offsets), "123456789")
}

// Address is the name of the socket, which the recorder is told. It is empty if there is no collector.
func (c *Collector) Address() string {
	if c == nil {
		return ""
	}
	return c.name
}

// Stop returns once all samples are in the spool.
func (c *Collector) Stop() {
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

// serve answers requests until the socket is closed.
func (c *Collector) serve() {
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
	// Both are judgements: a few samples name a short thread's code, and the floor bounds what they cost.
	const (
		samplesWanted  = 4
		shortestPeriod = spool.ShortPeriod / 10
	)
	if earlier == nil {
		return spool.ShortPeriod
	}
	lifetime := uint64(time.Since(earlier.began))
	return min(spool.ShortPeriod, max(shortestPeriod, lifetime/samplesWanted))
}

// attach begins to sample a thread, and reports whether it could.
func (c *Collector) attach(request sampleRequest) bool {
	if request.NeedsAnswer != 0 && hasShiftedClock(fmt.Sprint(request.ProcessID)) {
		return false
	}
	stem := filepath.Join(c.folder, fmt.Sprintf("%016x", request.Process))
	earlier := c.watches[request.slotKey]
	how := sampling{period: periodAfter(earlier), seesKernel: c.seesKernel}
	ring, err := openRing(int(request.ThreadID), how, stem, request.Slot)
	if err != nil {
		return false
	}

	current := &watch{began: time.Now(), stop: make(chan struct{}), done: make(chan struct{})}
	c.watches[request.slotKey] = current
	if earlier != nil {
		close(earlier.stop)
	}
	c.watching.Go(func() {
		defer close(current.done)
		if earlier != nil { // Its samples come first in the file.
			<-earlier.done
		}
		ring.drainUntil(current.stop)
	})
	return true
}
