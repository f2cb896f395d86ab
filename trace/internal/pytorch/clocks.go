package pytorch

import (
	"math"
	"slices"

	"github.com/pathtune/pathtune/internal/base/numeric"
)

// alignClocks moves each rank so that it ends its collectives together with a rank that is aligned already.
//
// Only those count in which all need the data of all. The ends of an all-to-all or of a message can lie far apart,
// so those serve only where nothing else links a rank, and something would otherwise end before its cause.
func (j *job) alignClocks() {
	isAligned := map[*rank]bool{j.ranks[0]: true}
	all := slices.Concat(j.collectives, j.messages)
	for _, trustsAny := range []bool{false, true} {
		for hasGrown := true; hasGrown; {
			hasGrown = false
			found := anchorsTo(isAligned, all, trustsAny)
			for _, r := range j.ranks {
				if own := found[r]; own != nil {
					needed := own.correction(trustsAny)
					r.correct(needed)
					j.largestShift = max(j.largestShift, needed.largestWithin(own.times))
					isAligned[r] = true
					hasGrown = true
				}
			}
		}
	}
}

// anchors is what the instances say of one rank's clock.
type anchors struct {
	// times has when the rank ends each, and differences how much later an aligned rank does.
	times, differences []int64
	// contradictions counts those in which one of the two ends before it can have had the other's data.
	contradictions int
	sharesHost     bool
}

func anchorsTo(isAligned map[*rank]bool, instances []*instance, trustsAny bool) map[*rank]*anchors {
	found := map[*rank]*anchors{}
	for _, met := range instances {
		at := slices.IndexFunc(met.parts, func(part *exchange) bool { return isAligned[part.rank] })
		if at < 0 || !trustsAny && !met.parts[at].synchronises() {
			continue
		}
		aligned := met.parts[at]
		for _, part := range met.parts {
			if isAligned[part.rank] {
				continue
			}
			if found[part.rank] == nil {
				found[part.rank] = &anchors{sharesHost: true}
			}
			own := found[part.rank]
			own.times = append(own.times, part.end)
			own.differences = append(own.differences, aligned.end-part.end)
			own.sharesHost = own.sharesHost && part.rank.host != "" && part.rank.host == aligned.rank.host
			if part.endsTooSoonFor(aligned) || aligned.endsTooSoonFor(part) {
				own.contradictions++
			}
		}
	}
	return found
}

// longestLead is how long before the other's arrival a part may end that only hands data over, as a small send does. It is a judgement.
const longestLead = second

func (e *exchange) endsTooSoonFor(other *exchange) bool {
	lead := other.posted() - e.end
	needsData := e.synchronises() || e.operation == receiveOperation || e.operation == "alltoall"
	return lead > longestLead || needsData && lead > 0
}

// correction is what a clock needs: a shift at one time, which grows by the drift from there.
type correction struct {
	shift, at int64
	drift     float64
}

func (c correction) shiftAt(time int64) int64 { return c.shift + int64(c.drift*float64(time-c.at)) }

func (c correction) of(time int64) int64 { return time + c.shiftAt(time) }

func (c correction) largestWithin(times []int64) int64 {
	first := c.shiftAt(slices.Min(times))
	last := c.shiftAt(slices.Max(times))
	return max(first, -first, last, -last)
}

// smallestShift is what the ends of one all-reduce differ by anyway. On eight GPUs of a node it was 7 µs.
const smallestShift = 20 * microsecond

// correction is nothing unless the ends differ by more than they stray, or many of the instances are impossible as they stand.
func (a *anchors) correction(areUnsafe bool) correction {
	count := len(a.differences)
	median, spread := medianAndSpread(a.differences)
	if !areUnsafe && !a.sharesHost && spread > smallestShift {
		if line, isLine := a.line(spread); isLine {
			return line
		}
	}

	size := max(median, -median)
	isClear := !areUnsafe && !a.sharesHost && size > spread
	isForced := 10*a.contradictions >= count && !areUnsafe || 3*a.contradictions > count
	if size > smallestShift && (isClear || isForced && (size > spread || !a.sharesHost)) {
		return correction{shift: median}
	}
	return correction{}
}

const (
	fewestForDrift = 6
	// largestDrift is the most that NTP corrects.
	largestDrift = 500e-6
)

// line goes through the medians of the first and the last third of the instances. It counts if it explains most of their spread.
func (a *anchors) line(spread int64) (line correction, isLine bool) {
	count := len(a.times)
	if count < fewestForDrift {
		return line, false
	}
	third := count / 3
	line = correction{shift: numeric.UpperMedian(a.differences[:third]), at: numeric.UpperMedian(a.times[:third])}
	rise := numeric.UpperMedian(a.differences[count-third:]) - line.shift
	line.drift = float64(rise) / float64(max(numeric.UpperMedian(a.times[count-third:])-line.at, 1))

	residuals := make([]int64, count)
	for i, time := range a.times {
		residuals[i] = a.differences[i] - line.shiftAt(time)
	}
	_, left := medianAndSpread(residuals)
	return line, math.Abs(line.drift) <= largestDrift && clearlyBetter*left < spread
}
