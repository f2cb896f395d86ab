package diagnose

import "math/rand/v2"

// weightedWait is the wait before a task, which stands for so much waiting.
type weightedWait struct {
	task int32
	time float64
}

// waitSample keeps a few of many waits, so that the search for causes takes no longer on a huge trace. It lays them end to
// end, and takes one at random from each of some equal stretches. So each is kept with a chance in proportion to its time.
type waitSample struct {
	waits []weightedWait
	// stretch is 0 if all are kept.
	stretch float64
	// offered is the time of the waits so far, and next where in that the next one is taken.
	offered, next float64
	taken         int
	random        *rand.Rand
}

// newWaitSample takes the count and the time of all that will be offered.
func newWaitSample(count int, time float64, size int) *waitSample {
	if count <= size {
		return &waitSample{}
	}
	// Equal steps could fall in with the program's own rhythm. The seed is fixed, so that the answer is too.
	s := &waitSample{stretch: time / float64(size), random: rand.New(rand.NewPCG(0, 0))}
	s.next = s.random.Float64() * s.stretch
	return s
}

func (s *waitSample) offer(w weightedWait) {
	if s.stretch > 0 {
		s.offered += w.time
		w.time = 0
		for s.next < s.offered {
			w.time += s.stretch
			s.taken++
			s.next = (float64(s.taken) + s.random.Float64()) * s.stretch
		}
	}
	if w.time > 0 {
		s.waits = append(s.waits, w)
	}
}
