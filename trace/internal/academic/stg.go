package academic

import (
	"regexp"
	"strconv"

	"github.com/pathtune/pathtune/trace/internal/ingest"
)

// An STG file opens with the number of tasks, and then task 0, which has no predecessors.
var stgStart = regexp.MustCompile(`^(\s|#.*)*\d+\s(\s|#.*)*0\s+\d+\s+0\s`)

// IsSTG reports whether a text begins like a graph of the Standard Task Graph set.
func IsSTG(head []byte) bool { return stgStart.Match(head) }

// stgNumber is one number of the file. A record may run over several lines, so each number keeps its own.
type stgNumber struct {
	value int
	line  int
}

// stgTask is one record: "id time count predecessor...".
type stgTask struct {
	line         int
	id           int
	time         int
	predecessors []stgNumber
}

// ReadSTG reads a graph of the Standard Task Graph set: a count n, and the records of the tasks 0 to n+1.
// The first and the last are dummies, which are left out if they take no time.
func ReadSTG(path string, text []byte) (*ingest.Result, error) {
	d := newDraft(path)
	numbers, err := d.readSTGNumbers(text)
	if err != nil {
		return nil, err
	}
	if len(numbers) == 0 {
		return d.finish()
	}

	count := numbers[0].value
	rest := numbers[1:]
	for id := 0; id-1 <= count; id++ { // count+1 might overflow
		task, after, isWhole := cutSTGTask(rest)
		if !isWhole {
			lastLine := numbers[len(numbers)-1].line
			return nil, d.errorAt(lastLine, "the file ends within task %d, and promises %d and two dummies", id, count)
		}
		if task.id != id {
			return nil, d.errorAt(task.line, "task %d was expected here, and not %d", id, task.id)
		}
		rest = after

		isDummy := task.time == 0 && (id == 0 || id > count)
		if isDummy {
			continue
		}
		if err := d.addSTGTask(task); err != nil {
			return nil, err
		}
	}

	if len(rest) > 0 {
		return nil, d.errorAt(rest[0].line, "the file goes on after its %d tasks and two dummies", count)
	}
	return d.finish()
}

func (d *draft) readSTGNumbers(text []byte) ([]stgNumber, error) {
	var numbers []stgNumber
	for line, words := range wordsByLine(text, "#") {
		for _, word := range words {
			value, err := strconv.Atoi(word)
			if err != nil || value < 0 {
				return nil, d.errorAt(line, "%q is not a whole number from 0", word)
			}
			numbers = append(numbers, stgNumber{value: value, line: line})
		}
	}
	return numbers, nil
}

// cutSTGTask takes one record off the front of the numbers.
func cutSTGTask(numbers []stgNumber) (task stgTask, rest []stgNumber, isWhole bool) {
	const beforePredecessors = 3
	if len(numbers) < beforePredecessors {
		return stgTask{}, nil, false
	}
	predecessorCount := numbers[2].value
	rest = numbers[beforePredecessors:]
	if len(rest) < predecessorCount {
		return stgTask{}, nil, false
	}

	task = stgTask{line: numbers[0].line, id: numbers[0].value, time: numbers[1].value, predecessors: rest[:predecessorCount]}
	return task, rest[predecessorCount:], true
}

func (d *draft) addSTGTask(task stgTask) error {
	index := d.define(strconv.Itoa(task.id), task.line, attributes{weight: new(float64(task.time))})

	for _, predecessor := range task.predecessors {
		if predecessor.value >= task.id {
			return d.errorAt(task.line, "task %d follows %d, which does not come before it", task.id, predecessor.value)
		}
		if from, isRealTask := d.nodeIndex[strconv.Itoa(predecessor.value)]; isRealTask {
			d.addEdge(from, index, attributes{})
		}
	}
	return nil
}
