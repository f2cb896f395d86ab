package decode

import (
	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// selfTimeByPath adds up the time of one task by call path. A task touches few of a thread's call paths, so it lists
// those, and clearing it costs no more than that list.
type selfTimeByPath struct {
	times     []timeline.SelfTime
	positions []uint32 // by key: 1 + its position in times, or 0
}

// find returns nil if the key has no entry.
func (s *selfTimeByPath) find(key graph.Key) *timeline.SelfTime {
	if int(key) < len(s.positions) && s.positions[key] != 0 {
		return &s.times[s.positions[key]-1]
	}
	return nil
}

// at returns the key's entry, which it adds if need be.
func (s *selfTimeByPath) at(key graph.Key) *timeline.SelfTime {
	if entry := s.find(key); entry != nil {
		return entry
	}
	for int(key.Resumed()) >= len(s.positions) {
		s.positions = append(s.positions, 0)
	}
	s.times = append(s.times, timeline.SelfTime{Key: key})
	s.positions[key] = uint32(len(s.times))
	return &s.times[len(s.times)-1]
}

// markResumed turns the key's time so far into a later segment of its call. Further time gets an entry of its own.
func (s *selfTimeByPath) markResumed(key graph.Key) {
	if entry := s.find(key); entry != nil {
		s.positions[key] = 0
		entry.Key = key.Resumed()
	}
}

func (s *selfTimeByPath) clear() {
	for i := range s.times {
		s.positions[s.times[i].Key] = 0
	}
	s.times = s.times[:0]
}

// replace leaves only the given times, which must not be its own list.
func (s *selfTimeByPath) replace(times []timeline.SelfTime) {
	s.clear()
	for _, entry := range times {
		s.at(entry.Key).Ticks += entry.Ticks
	}
}

// takeOver moves all of the other's time here.
func (s *selfTimeByPath) takeOver(other *selfTimeByPath) {
	for _, from := range other.times {
		to := s.at(from.Key)
		to.Ticks += from.Ticks
		to.Idle += from.Idle
	}
	other.clear()
}

// dropIdle removes the waiting, and returns how much it was.
func (s *selfTimeByPath) dropIdle() (idle int64) {
	for i := range s.times {
		idle += s.times[i].Idle
		s.times[i].Ticks -= s.times[i].Idle
	}
	return idle
}
