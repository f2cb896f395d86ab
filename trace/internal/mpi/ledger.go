package mpi

// ledger adds up the time of a task by call path.
type ledger struct {
	lines []ledgerLine
	index []uint32 // by key: 1 + the line's position, or 0
}

type ledgerLine struct {
	key   workKey
	ticks int64
	idle  int64 // the part of ticks that is waiting, should the polls under way end in a success
}

func (l *ledger) find(key workKey) *ledgerLine {
	if int(key) < len(l.index) && l.index[key] != 0 {
		return &l.lines[l.index[key]-1]
	}
	return nil
}

func (l *ledger) line(key workKey) *ledgerLine {
	if line := l.find(key); line != nil {
		return line
	}
	for int(key) >= len(l.index) {
		l.index = append(l.index, 0)
	}
	l.lines = append(l.lines, ledgerLine{key: key})
	l.index[key] = uint32(len(l.lines))
	return &l.lines[len(l.lines)-1]
}

func (l *ledger) clear() {
	for _, line := range l.lines {
		l.index[line.key] = 0
	}
	l.lines = l.lines[:0]
}

// take moves all of other's time into l.
func (l *ledger) take(other *ledger) {
	for _, from := range other.lines {
		to := l.line(from.key)
		to.ticks += from.ticks
		to.idle += from.idle
	}
	other.clear()
}

// dropIdle removes the waiting, and returns how much it was.
func (l *ledger) dropIdle() (idle int64) {
	for i := range l.lines {
		idle += l.lines[i].idle
		l.lines[i].ticks -= l.lines[i].idle
	}
	return idle
}
