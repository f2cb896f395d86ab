package html

import (
	"cmp"
	"encoding/binary"
	"iter"
	"maps"
	"math"
	"slices"

	"github.com/pathtune/pathtune/internal/report/document"
)

const (
	// bytesPerLeading are two for the number of a reason, counted from 1, and one for its share of the bin.
	bytesPerLeading = 3
	// maxBytesPerReason is the most that a binReason takes in JSON.
	maxBytesPerReason = 66
	// shareForExactReasons leaves the rest of their bytes to the reasons that name no lane.
	shareForExactReasons = 0.8
)

// waitColumns holds waits as spanColumns holds spans. Waiter and Cause index the names, and Origin and Sender the rows.
type waitColumns struct {
	Row      []int     `json:"row"`
	Start    []float32 `json:"start"`
	Duration []float32 `json:"duration"`
	Waiter   []int     `json:"waiter"`
	Cause    []int     `json:"cause"`
	Origin   []int     `json:"origin"`
	Sender   []int     `json:"sender"`
	// Delay is the time from the end of the sender's task to that of the wait.
	Delay []float32 `json:"delay"`
}

func waitsOf(chart document.Panel) iter.Seq[document.Wait] {
	if chart.Waits == nil {
		return slices.Values([]document.Wait(nil))
	}
	return chart.Waits
}

// packWaits returns nil if there are none.
func packWaits(chart document.Panel, length float64, names *nameTable) *waitColumns {
	var columns waitColumns
	for wait := range waitsOf(chart) {
		columns.Row = append(columns.Row, wait.Lane)
		columns.Start = append(columns.Start, float32(wait.Start/length))
		columns.Duration = append(columns.Duration, float32(wait.Duration/length))
		columns.Waiter = append(columns.Waiter, names.indexOfFunction(chart, wait.Waiter))
		columns.Cause = append(columns.Cause, names.indexOfFunction(chart, wait.Cause))
		columns.Origin = append(columns.Origin, wait.Origin)
		columns.Sender = append(columns.Sender, wait.Sender)
		columns.Delay = append(columns.Delay, float32((wait.Start+wait.Duration-wait.SentAt)/length))
	}
	if columns.Row == nil {
		return nil
	}
	return &columns
}

// binReason is a document.Reason as indices into the names, with the Row that has its Origin.
type binReason struct {
	Waiter int `json:"waiter"`
	Cause  int `json:"cause"`
	Origin int `json:"origin"`
	Row    int `json:"row"`
}

// reasonShare is the part of a bin that is spent waiting for one reason.
type reasonShare struct {
	document.Reason
	share float64
}

func compareReasons(a, b document.Reason) int {
	return cmp.Or(cmp.Compare(a.Cause, b.Cause), cmp.Compare(a.Waiter, b.Waiter), cmp.Compare(a.Origin, b.Origin))
}

func withoutOrigin(reason document.Reason) document.Reason {
	reason.Origin = document.None
	return reason
}

// fillReasons gives each bin the one with most of its waiting. If not all fit into so many bytes, the rarer ones name no lane.
func (t *timeline) fillReasons(packed *panel, chart document.Panel, names *nameTable, room int) {
	leading := t.leadingReasons(chart, len(packed.Rows))
	numberOf := map[document.Reason]int{}
	bytesBefore := names.bytes
	list := func(reasons []document.Reason, room int) {
		for _, reason := range reasons {
			isFull := names.bytes-bytesBefore+len(packed.Reasons)*maxBytesPerReason > room || len(packed.Reasons) == math.MaxUint16
			if !isFull && numberOf[reason] == 0 {
				packed.Reasons = append(packed.Reasons, t.packReason(chart, reason, names))
				numberOf[reason] = len(packed.Reasons)
			}
		}
	}
	reasons := commonestFirst(leading)
	list(reasons, int(shareForExactReasons*float64(room)))
	reasons = slices.DeleteFunc(reasons, func(reason document.Reason) bool { return numberOf[reason] > 0 })
	for i := range reasons {
		reasons[i] = withoutOrigin(reasons[i])
	}
	list(reasons, room)
	if packed.Reasons == nil {
		return
	}

	for _, bin := range leading {
		number := cmp.Or(numberOf[bin.Reason], numberOf[withoutOrigin(bin.Reason)])
		packed.Leading = binary.LittleEndian.AppendUint16(packed.Leading, uint16(number))
		packed.Leading = append(packed.Leading, inBytes(bin.share))
	}
}

func (t *timeline) packReason(chart document.Panel, reason document.Reason, names *nameTable) binReason {
	packed := binReason{
		Waiter: names.indexOfFunction(chart, reason.Waiter),
		Cause:  names.indexOfFunction(chart, reason.Cause),
		Origin: document.None,
		Row:    document.None,
	}
	if reason.Origin != document.None {
		packed.Origin = names.indexOf(chart.Lanes[reason.Origin])
		packed.Row = reason.Origin / t.LanesPerRow
	}
	return packed
}

// commonestFirst lists once each reason that leads some bin.
func commonestFirst(leading []reasonShare) []document.Reason {
	sums := map[document.Reason]float64{}
	for _, bin := range leading {
		if bin.share > 0 {
			sums[bin.Reason] += bin.share
		}
	}
	return slices.SortedFunc(maps.Keys(sums), func(a, b document.Reason) int {
		return cmp.Or(cmp.Compare(sums[b], sums[a]), compareReasons(a, b))
	})
}

// leadingReasons returns one for each row and bin. Its share is 0 where nothing waits.
func (t *timeline) leadingReasons(chart document.Panel, rows int) []reasonShare {
	sums := make([][]reasonShare, rows*t.Bins)
	for wait := range waitsOf(chart) {
		row := wait.Lane / t.LanesPerRow
		weight := t.weightOfLane(chart, row)
		for bin, overlap := range t.binsOver(wait.Start, wait.Duration) {
			cell := &sums[row*t.Bins+bin]
			place, isKnown := slices.BinarySearchFunc(*cell, wait.Reason, func(sum reasonShare, reason document.Reason) int {
				return compareReasons(sum.Reason, reason)
			})
			if !isKnown {
				*cell = slices.Insert(*cell, place, reasonShare{Reason: wait.Reason})
			}
			(*cell)[place].share += weight * overlap
		}
	}

	leading := make([]reasonShare, len(sums))
	for i, cell := range sums {
		if len(cell) > 0 {
			leading[i] = slices.MaxFunc(cell, func(a, b reasonShare) int { return cmp.Compare(a.share, b.share) })
		}
	}
	return leading
}
