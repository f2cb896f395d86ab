package pytorch

import (
	"encoding/json"
	"regexp"
	"sort"
	"strconv"
	"strings"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/trace/internal/mpi/catalog"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// The backends whose collectives are kernels.
const (
	nccl          = "NCCL"
	customBackend = "custom"
)

func (r *rank) addNCCL(e *event, read span, stream *timeline.Stream) {
	part := &exchange{span: read, rank: r, backend: nccl, stream: stream, sequence: e.sequence, peer: e.peer, messageTag: -1}
	part.group = string(e.groupName)
	if len(e.collective) > 0 {
		part.operation = operationIn(string(e.collective))
	}
	if json.Unmarshal(e.groupRanks, &part.members) != nil { // A long list is written with an ellipsis.
		part.members = nil
	}
	r.exchanges = append(r.exchanges, part)
}

// describeKernels finds each one's launch. Where a kernel has no arguments, the span around that says what it does.
func (r *rank) describeKernels() {
	byTag := map[uint32][]*exchange{}
	for _, part := range r.exchanges {
		if part.stream != nil {
			part.isLeftOver = true
			part.launched = part.start
			part.kernel = operationOf(part)
			byTag[part.tag] = append(byTag[part.tag], part)
		}
	}
	delete(byTag, 0)
	if len(byTag) > 0 {
		for _, t := range r.threads {
			r.findLaunchesOf(byTag, t)
		}
	}

	for _, part := range r.exchanges {
		if part.stream == nil {
			continue
		}
		kernel := catalog.NewGPUCode(r.labels.all[part.label].name, graph.Kernel).Name
		if !catalog.CollectiveKernel.MatchString(kernel) {
			part.backend = customBackend
			part.operation = operationIn(strings.Replace(kernel, "cross_device_reduce", "allreduce", 1))
		}
		if part.operation == "" {
			part.operation = operationIn(kernel)
		}
		if part.members == nil {
			part.members = r.membersOf(part.group)
		}
	}
}

func operationOf(part *exchange) *timeline.Operation {
	operations := part.stream.Operations
	at := sort.Search(len(operations), func(i int) bool { return operations[i].Start >= part.start })
	function := part.rank.labels.all[part.label].function
	for operations[at].End != part.end || operations[at].Tag != part.tag || operations[at].Function != function {
		at++
	}
	return &operations[at]
}

// peerInName is as in "nccl:send 0->1" and "nccl:recv 1<-0".
var peerInName = regexp.MustCompile(`(?:->|<-)(\d{1,9})$`)

func (r *rank) findLaunchesOf(byTag map[uint32][]*exchange, t *thread) {
	var around span
	for _, read := range t.spans.sorted {
		l := r.labels.all[read.label]
		if l.communicates && strings.HasPrefix(l.name, ncclPrefix) {
			around = read
		}
		if l.kind != callLabel {
			continue
		}
		for _, part := range byTag[read.tag] {
			part.isLeftOver = false
			part.launched = read.start
			if around != (span{}) && read.start <= around.end {
				part.takeAnnotation(r.labels.all[around.label].name)
			}
		}
	}
}

func (e *exchange) takeAnnotation(name string) {
	if e.operation == "" {
		e.operation = operationIn(name)
	}
	if peer := peerInName.FindStringSubmatch(name); peer != nil && e.peer < 0 {
		e.peer, _ = strconv.ParseInt(peer[1], 10, 64) // It has only digits.
	}
}

// membersOf returns nil for a group that the file does not list.
func (r *rank) membersOf(group string) []int {
	for _, listed := range r.info.Groups {
		if string(listed.Name) == group && len(listed.Ranks) > 0 {
			return listed.Ranks
		}
	}
	return nil
}
