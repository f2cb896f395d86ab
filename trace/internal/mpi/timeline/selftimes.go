package timeline

import "github.com/pathtune/pathtune/internal/graph"

// SelfTimeByPath adds up the time of one task by call path. A task touches few of a thread's call paths, so it lists
// those, and clearing it costs no more than that list.
type SelfTimeByPath struct {
	Times     []SelfTime
	positions []uint32 // by key: 1 + its position in Times, or 0
}

// Find returns nil if the key has no entry.
func (s *SelfTimeByPath) Find(key graph.Key) *SelfTime {
	if int(key) < len(s.positions) && s.positions[key] != 0 {
		return &s.Times[s.positions[key]-1]
	}
	return nil
}

// At returns the key's entry, which it adds if need be.
func (s *SelfTimeByPath) At(key graph.Key) *SelfTime {
	if entry := s.Find(key); entry != nil {
		return entry
	}
	for int(key.Resumed()) >= len(s.positions) {
		s.positions = append(s.positions, 0)
	}
	s.Times = append(s.Times, SelfTime{Key: key})
	s.positions[key] = uint32(len(s.Times))
	return &s.Times[len(s.Times)-1]
}

// MarkResumed turns the key's time so far into a later segment of its call. Further time gets an entry of its own.
func (s *SelfTimeByPath) MarkResumed(key graph.Key) {
	if entry := s.Find(key); entry != nil {
		s.positions[key] = 0
		entry.Key = key.Resumed()
	}
}

// Clear leaves no time.
func (s *SelfTimeByPath) Clear() {
	for i := range s.Times {
		s.positions[s.Times[i].Key] = 0
	}
	s.Times = s.Times[:0]
}

// Replace leaves only the given times, which must not be its own list.
func (s *SelfTimeByPath) Replace(times []SelfTime) {
	s.Clear()
	for _, entry := range times {
		s.At(entry.Key).Ticks += entry.Ticks
	}
}

// TakeOver moves all of the other's time here.
func (s *SelfTimeByPath) TakeOver(other *SelfTimeByPath) {
	for _, from := range other.Times {
		to := s.At(from.Key)
		to.Ticks += from.Ticks
		to.Idle += from.Idle
	}
	other.Clear()
}

// DropIdle removes the waiting, and returns how much it was.
func (s *SelfTimeByPath) DropIdle() (idle int64) {
	for i := range s.Times {
		idle += s.Times[i].Idle
		s.Times[i].Ticks -= s.Times[i].Idle
	}
	return idle
}
