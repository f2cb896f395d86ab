package pytorch

import (
	"cmp"
	"slices"
	"sort"
)

// channel is equal for the messages that cannot overtake each other.
type channel struct {
	backend, group string
	from, to       int
	tag            int64
}

// ends has the sends and the receives of a channel.
type ends struct {
	sends, receives []*exchange
}

// channelOf takes the peer for a rank of the message's group. That need not hold, so the times must confirm it.
func channelOf(part *exchange) channel {
	peer := int(part.peer)
	if peer < len(part.members) {
		peer = part.members[peer]
	}
	if part.operation == sendOperation {
		return channel{part.backend, part.group, part.rank.number, peer, part.messageTag}
	}
	return channel{part.backend, part.group, peer, part.rank.number, part.messageTag}
}

// matchNamedMessages pairs the k-th send of a channel with its k-th receive, if it has equally many of both.
func (j *job) matchNamedMessages() {
	channels := map[channel]*ends{}
	var inOrder []*ends
	for _, r := range j.ranks {
		for _, part := range r.exchanges {
			if !part.isMessage() || part.operation == batchOperation || part.peer < 0 || part.isLeftOver {
				continue
			}
			key := channelOf(part)
			if channels[key] == nil {
				channels[key] = &ends{}
				inOrder = append(inOrder, channels[key])
			}
			own := channels[key]
			if part.operation == sendOperation {
				own.sends = append(own.sends, part)
			} else {
				own.receives = append(own.receives, part)
			}
		}
	}

	for _, own := range inOrder {
		if len(own.sends) != len(own.receives) {
			continue
		}
		for k, send := range own.sends {
			j.messages = append(j.messages, newInstance([]*exchange{send, own.receives[k]}, true))
		}
	}
}

// mostApart is how far the two ends of a message may be from ending together. It is a judgement:
// gloo's threads may wait that long for a core.
const mostApart = 5 * millisecond

// matchOtherMessages comes once the clocks are aligned. It first undoes the channels whose receives end before their sends begin.
// Then it pairs what is left by the times: both ends of a message are under way at once, and end nearly together.
func (j *job) matchOtherMessages() {
	j.dropImpossibleMessages()
	var open []*exchange
	for _, r := range j.ranks {
		for _, part := range r.exchanges {
			if part.isMessage() && part.instance == nil {
				open = append(open, part)
			}
		}
	}
	slices.SortStableFunc(open, func(a, b *exchange) int { return cmp.Compare(a.end, b.end) })

	for i, part := range open {
		if part.instance != nil {
			continue
		}
		near := open[i+1:]
		near = near[:min(sort.Search(len(near), func(k int) bool { return near[k].end > part.end+mostApart }), mostCompared)]
		at := slices.IndexFunc(near, part.mayMeet)
		switch {
		case at < 0:
			j.unmatched++
			continue
		case part.operation == receiveOperation:
			j.messages = append(j.messages, newInstance([]*exchange{near[at], part}, true))
		default:
			j.messages = append(j.messages, newInstance([]*exchange{part, near[at]}, true))
		}
		j.guessed++
	}
}

// mayMeet takes one that ends no earlier.
func (e *exchange) mayMeet(other *exchange) bool {
	areOpposite := e.operation != other.operation || e.operation == batchOperation
	return other.instance == nil && other.rank != e.rank && other.backend == e.backend && areOpposite && other.posted() <= e.end &&
		(e.shapes == "" || other.shapes == "" || e.shapes == other.shapes)
}

func (j *job) dropImpossibleMessages() {
	isImpossible := map[channel]bool{}
	for _, message := range j.messages {
		if send := message.parts[0]; message.parts[1].end+mostApart < send.posted() {
			isImpossible[channelOf(send)] = true
		}
	}
	j.messages = slices.DeleteFunc(j.messages, func(message *instance) bool {
		if !isImpossible[channelOf(message.parts[0])] {
			return false
		}
		for _, part := range message.parts {
			part.instance = nil
		}
		return true
	})
}
