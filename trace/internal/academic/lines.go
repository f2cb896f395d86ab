package academic

import (
	"cmp"
	"iter"
	"strconv"
	"strings"

	"github.com/pathtune/pathtune/internal/base/textfile"
	"github.com/pathtune/pathtune/trace/internal/ingest"
)

// records yields the words of each line that has any before a comment, with its number.
func records(text []byte, comment string) iter.Seq2[int, []string] {
	return func(yield func(int, []string) bool) {
		for i, line := range strings.Split(textfile.WithLF(text), "\n") {
			line, _, _ = strings.Cut(line, comment)
			if words := strings.Fields(line); len(words) > 0 && !yield(i+1, words) {
				return
			}
		}
	}
}

// ReadSTG reads the Standard Task Graph set: a count n, and n+2 records "id time count predecessor...".
// The first and last are dummies of no length, and are left out. The path is for messages.
func ReadSTG(path string, text []byte) (*ingest.Result, error) {
	g := newGraph(path)
	var numbers, lines []int
	for line, words := range records(text, "#") {
		for _, word := range words {
			number, err := strconv.Atoi(word)
			if err != nil || number < 0 {
				return nil, g.errorAt(line, "%q is not a whole number from 0", word)
			}
			numbers, lines = append(numbers, number), append(lines, line)
		}
	}
	if len(numbers) == 0 {
		return g.result()
	}
	count, at := numbers[0], 1
	for id := 0; id-1 <= count; id++ {
		if at+3 > len(numbers) || numbers[at+2] > len(numbers)-at-3 {
			return nil, g.errorAt(lines[len(lines)-1], "the file ends within task %d, and promises %d and two dummies", id, count)
		}
		line, time, preds := lines[at], numbers[at+1], numbers[at+3:][:numbers[at+2]]
		if numbers[at] != id {
			return nil, g.errorAt(line, "task %d was expected here, and not %d", id, numbers[at])
		}
		if at += 3 + len(preds); time == 0 && (id == 0 || id > count) {
			continue
		}
		index := g.node(strconv.Itoa(id), line)
		g.nodes[index].weight = new(float64(time))
		for _, pred := range preds {
			if pred >= id {
				return nil, g.errorAt(line, "task %d follows %d, which does not come before it", id, pred)
			}
			if from, isReal := g.index[strconv.Itoa(pred)]; isReal {
				g.edge(from, index, attributes{})
			}
		}
	}
	if at < len(numbers) {
		return nil, g.errorAt(lines[at], "the file goes on after its %d tasks and two dummies", count)
	}
	return g.result()
}

// ReadDAGGEN reads DAGGEN's own format, "NODE id children type cost alpha", in which a transfer node stands for an edge.
func ReadDAGGEN(path string, text []byte) (*ingest.Result, error) {
	type record struct {
		line     int
		id, kind string
		children []string
		attributes
	}
	g := newGraph(path)
	var all []*record
	byID, promised := map[string]*record{}, ""
	for line, words := range records(text, "//") {
		if len(words) == 2 && strings.EqualFold(words[0], "NODE_COUNT") {
			promised = words[1]
			continue
		}
		if len(words) < 5 || !strings.EqualFold(words[0], "NODE") || byID[words[1]] != nil {
			return nil, g.errorAt(line, `a line must be "NODE id children type cost alpha", with an id of its own`)
		}
		r := &record{line: line, id: words[1], kind: strings.ToUpper(words[3]), children: strings.FieldsFunc(words[2], func(c rune) bool { return c == ',' || c == '-' })}
		err := r.set("size", words[4])
		if len(words) > 5 {
			err = cmp.Or(err, r.set("alpha", words[5]))
		}
		if err != nil {
			return nil, g.errorAt(line, "node %s: %v", r.id, err)
		}
		switch all, byID[r.id] = append(all, r), r; r.kind {
		case "COMPUTATION":
			index := g.node(r.id, line)
			g.nodes[index].attributes = r.attributes
		case "ROOT", "END", "TRANSFER":
		default:
			return nil, g.errorAt(line, "the type %s is none of ROOT, COMPUTATION, TRANSFER and END", words[3])
		}
	}
	if promised != strconv.Itoa(len(all)) {
		return nil, g.errorAt(1, "NODE_COUNT is %q, and the file has %d nodes", promised, len(all))
	}
	for _, r := range all {
		for _, id := range r.children {
			child, edge := byID[id], attributes{}
			if child != nil && child.kind == "TRANSFER" && len(child.children) == 1 {
				child, edge = byID[child.children[0]], child.attributes
			}
			if child == nil || child.kind == "TRANSFER" {
				return nil, g.errorAt(r.line, "the child %s of node %s does not lead to one task", id, r.id)
			}
			if r.kind == "COMPUTATION" && child.kind == "COMPUTATION" {
				g.edge(g.index[r.id], g.index[child.id], edge)
			}
		}
	}
	return g.result()
}
