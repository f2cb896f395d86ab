package pytorch

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
)

const gloo = "gloo"

// issue is the call with which a thread asks for a collective or a message. For a collective it only queues that for a worker.
type issue struct {
	span
	thread    *thread
	operation string
	// inputs has its arguments, if shapes were recorded.
	inputs []string
}

func (r *rank) addIssue(e *event, read span) {
	call := &issue{span: read, thread: r.threadOf(e), operation: operationIn(r.labels.all[read.label].name)}
	if json.Unmarshal(e.inputs, &call.inputs) != nil {
		call.inputs = nil
	}
	r.issues = append(r.issues, call)
}

// isBlocking reports whether its arguments say that the caller waits at once. Of those of a collective, that is the last but one.
func (i *issue) isBlocking() bool { return len(i.inputs) >= 2 && i.inputs[len(i.inputs)-2] == "False" }

// number returns an argument, or -1.
func (i *issue) number(position int) int64 {
	if position < len(i.inputs) {
		if value, err := strconv.ParseInt(i.inputs[position], 10, 64); err == nil {
			return value
		}
	}
	return -1
}

func (r *rank) addGloo(e *event, read span) {
	part := &exchange{span: read, rank: r, backend: gloo, thread: r.threadOf(e), sequence: -1, peer: -1, messageTag: -1}
	part.operation = operationIn(strings.TrimPrefix(r.labels.all[read.label].name, glooPrefix))
	part.shapes = string(e.shapes)
	part.thread.isGlooWorker = part.thread.isGlooWorker || !part.isMessage()
	r.exchanges = append(r.exchanges, part)
}

// pairIssues gives each of gloo's spans the earliest call before it that is still free, and one of its own kind if there is one.
// gloo does some collectives by means of others.
func (r *rank) pairIssues() {
	parts := slices.DeleteFunc(slices.Clone(r.exchanges), func(part *exchange) bool { return part.backend != gloo })
	slices.SortStableFunc(parts, func(a, b *exchange) int { return cmp.Compare(a.start, b.start) })
	slices.SortStableFunc(r.issues, func(a, b *issue) int { return cmp.Compare(a.start, b.start) })
	later := r.issuesOfGloo()

	var free []*issue
	for _, part := range parts {
		for ; len(later) > 0 && later[0].start <= part.start; later = later[1:] {
			free = append(free[max(0, len(free)-mostCompared):], later[0])
		}
		at := slices.IndexFunc(free, func(call *issue) bool { return call.operation == part.operation })
		if at < 0 && !part.isMessage() {
			mayRunAsOther := func(call *issue) bool { return call.operation == "reducescatter" || call.operation == "collective" }
			at = slices.IndexFunc(free, mayRunAsOther)
		}

		part.launched = part.start
		part.isLeftOver = at < 0 && len(r.issues) > 0 && part.start < r.issues[0].start
		if at >= 0 {
			part.takeIssue(free[at])
			free = slices.Delete(free, at, at+1)
		}
	}
}

// issuesOfGloo leaves out those within which a kernel of NCCL was launched.
func (r *rank) issuesOfGloo() []*issue {
	var launches []int64
	for _, part := range r.exchanges {
		if part.stream != nil {
			launches = append(launches, part.launched)
		}
	}
	slices.Sort(launches)
	return slices.DeleteFunc(slices.Clone(r.issues), func(call *issue) bool {
		next, _ := slices.BinarySearch(launches, call.start)
		return next < len(launches) && launches[next] <= call.end
	})
}

// The positions of a message's arguments. One that receives from any source has its tag in place of the peer.
const (
	peerInput = 2
	tagInput  = 3
)

func (e *exchange) takeIssue(call *issue) {
	e.issue = call
	if e.isMessage() && len(call.inputs) > tagInput {
		e.peer = call.number(peerInput)
		e.messageTag = call.number(tagInput)
	}
}

// workersOfGroup is how many threads gloo starts for each group, unless it is told otherwise.
const workersOfGroup = 2

// crew is the workers of one group, with their collectives.
type crew []*exchange

// crewsOf returns them in the order in which their threads were started, which is that of their groups.
// Of a group that is seldom used, only one worker may show. So two go together only if no other is nearer to the second.
func crewsOf(r *rank) (crews []crew) {
	workers := slices.DeleteFunc(slices.Clone(r.threads), func(t *thread) bool { return !t.isGlooWorker })
	slices.SortFunc(workers, func(a, b *thread) int { return cmp.Compare(a.id, b.id) })
	for len(workers) > 0 {
		count := min(workersOfGroup, len(workers))
		if len(workers) > count && len(workers)%workersOfGroup != 0 && workers[2].id-workers[1].id < workers[1].id-workers[0].id {
			count = 1
		}
		isOfOthers := func(part *exchange) bool { return part.isMessage() || !slices.Contains(workers[:count], part.thread) }
		crews = append(crews, slices.DeleteFunc(slices.Clone(r.exchanges), isOfOthers))
		workers = workers[count:]
	}
	return crews
}

// nameGlooGroups goes through the groups in the order of their creation. Each takes the next crew of each member,
// if those do the same. Otherwise that group was not used.
func (j *job) nameGlooGroups() {
	groups := j.glooGroups()
	if len(groups) < 2 {
		return
	}
	crews := map[int][]crew{}
	groupsLeft := map[int]int{}
	for _, r := range j.ranks {
		crews[r.number] = crewsOf(r)
	}
	for _, group := range groups {
		for _, member := range group.Ranks {
			groupsLeft[member]++
		}
	}

	for _, group := range groups {
		var next []crew
		isNeeded := false
		hasAll := true
		for _, member := range group.Ranks {
			own, isPresent := crews[member]
			if len(own) > 0 {
				next = append(next, own[0])
			}
			hasAll = hasAll && (len(own) > 0 || !isPresent)
			isNeeded = isNeeded || len(own) >= groupsLeft[member]
			groupsLeft[member]--
		}
		if !hasAll || !isNeeded && !doTheSame(next) {
			continue
		}
		for _, own := range next {
			for _, part := range own {
				part.group = string(group.Name)
				part.members = group.Ranks
			}
			crews[own[0].rank.number] = crews[own[0].rank.number][1:]
		}
	}
}

// glooGroups returns those that any file lists, with their members.
func (j *job) glooGroups() (groups []processGroup) {
	for _, r := range j.ranks {
		for _, listed := range r.info.Groups {
			listed.Ranks = slices.Compact(slices.Sorted(slices.Values(listed.Ranks)))
			if len(listed.Ranks) == 0 {
				listed.Ranks = j.numbers()
			}
			isKnown := func(known processGroup) bool {
				return known.Name == listed.Name && slices.Equal(known.Ranks, listed.Ranks)
			}
			if strings.Contains(listed.Backend, gloo) && !slices.ContainsFunc(groups, isKnown) {
				groups = append(groups, listed)
			}
		}
	}
	// The names count up, so the shorter one is the earlier.
	slices.SortStableFunc(groups, func(a, b processGroup) int {
		return cmp.Or(cmp.Compare(len(a.Name), len(b.Name)), cmp.Compare(a.Name, b.Name))
	})
	return groups
}

func (j *job) numbers() (numbers []int) {
	for _, r := range j.ranks {
		numbers = append(numbers, r.number)
	}
	return numbers
}

// doTheSame reports whether some crews run the same collectives, and end most of them together.
func doTheSame(crews []crew) bool {
	for i := 1; i < len(crews); i++ {
		isSame := func(a, b *exchange) bool {
			return a.operation == b.operation && (a.shapes == b.shapes || !a.synchronises())
		}
		if !slices.EqualFunc(crews[0], crews[i], isSame) {
			return false
		}
		apart := 0
		for k, part := range crews[i] {
			if other := crews[0][k]; part.synchronises() && max(part.start, other.start) > min(part.end, other.end)+mostApart {
				apart++
			}
		}
		if 2*apart > len(crews[i]) {
			return false
		}
	}
	return true
}
