package peers

import "slices"

// InOneProcess returns the members of a group for so many goroutines.
func InOneProcess(size int) []Group {
	lines := make([][]chan []byte, size)
	for from := range lines {
		for range size {
			lines[from] = append(lines[from], make(chan []byte, 1))
		}
	}
	members := make([]Group, size)
	for number := range members {
		members[number] = goroutine{number: number, lines: lines}
	}
	return members
}

type goroutine struct {
	number int
	lines  [][]chan []byte // by sender and receiver
}

func (g goroutine) Number() int { return g.number }
func (g goroutine) Size() int   { return len(g.lines) }

func (g goroutine) Broadcast(message []byte) ([]byte, error) {
	all, err := g.Exchange(slices.Repeat([][]byte{message}, g.Size()))
	return all[First], err
}

func (g goroutine) Gather(message []byte) ([][]byte, error) {
	all, err := g.Exchange(slices.Repeat([][]byte{message}, g.Size()))
	if g.number != First {
		return nil, err
	}
	return all, err
}

func (g goroutine) Exchange(messages [][]byte) ([][]byte, error) {
	for to, message := range messages {
		g.lines[g.number][to] <- message
	}
	received := make([][]byte, g.Size())
	for from := range received {
		received[from] = <-g.lines[from][g.number]
	}
	return received, nil
}
