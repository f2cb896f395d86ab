package placement

import (
	"bufio"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/pathtune/pathtune/internal/base/suggest"
	"github.com/pathtune/pathtune/internal/base/textfile"
)

// Two kinds of file tell a launcher where ranks run. Open MPI's rankfile has lines such as "rank 3=cedar slot=1".
// Slurm's host list names the host of each rank in turn.

var (
	hostName     = regexp.MustCompile(`^\w[\w.-]*$`)
	rankfileLine = regexp.MustCompile(`(?i)^rank\s+(\d+)\s*=\s*(\S+)`)
)

// CheckHostNames reports a node that no rankfile can name.
func (c *Cluster) CheckHostNames() error {
	for _, node := range c.Nodes {
		if !hostName.MatchString(node.Name) {
			return fmt.Errorf("the node %q needs a host's name, to be written to a rankfile or a host list", node.Name)
		}
	}
	return nil
}

// WriteRankfile writes one program's part for Open MPI. Each rank of all programs has a core of its own,
// except on a node with too few, where all may use any.
func (p *Problem) WriteRankfile(w io.Writer, placement Placement, program int) error {
	ranksOn := make([]int, len(p.Nodes))
	for _, node := range placement {
		ranksOn[node]++
	}
	parts := p.Split(placement)
	coresTaken := make([]int, len(p.Nodes))
	for _, node := range slices.Concat(parts[:program]...) {
		coresTaken[node]++
	}

	out := bufio.NewWriter(w)
	for rank, node := range parts[program] {
		cpus := p.Nodes[node].CPUs
		slot := strconv.Itoa(coresTaken[node] % cpus)
		if ranksOn[node] > cpus && cpus > 1 {
			slot = fmt.Sprint("0-", cpus-1)
		}
		coresTaken[node]++
		fmt.Fprintf(out, "rank %d=%s slot=%s\n", rank, p.Nodes[node].Name, slot)
	}
	return out.Flush()
}

// WriteHostList writes one program's part for Slurm.
func (p *Problem) WriteHostList(w io.Writer, placement Placement, program int) error {
	out := bufio.NewWriter(w)
	for _, node := range p.Split(placement)[program] {
		fmt.Fprintln(out, p.Nodes[node].Name)
	}
	return out.Flush()
}

// ReadPlacement reads a rankfile or a host list of so many ranks. The name is for messages.
func (c *Cluster) ReadPlacement(name string, r io.Reader, ranks int) (Placement, error) {
	text, err := textfile.ReadAll(name, r, 0, textfile.Small)
	if err != nil {
		return nil, err
	}

	reader := placementReader{placement: slices.Repeat(Placement{unplaced}, ranks)}
	for _, node := range c.Nodes {
		reader.nodeNames = append(reader.nodeNames, node.Name)
	}
	for i, line := range strings.Split(textfile.WithLF(text), "\n") {
		if err := reader.readLine(line); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", name, i+1, err)
		}
	}

	if rank := slices.Index(reader.placement, unplaced); rank >= 0 {
		return nil, fmt.Errorf("%s: rank %d of the program's %d has no node", name, rank, ranks)
	}
	return reader.placement, nil
}

// unplaced is the node of a rank that a file has not named yet.
const unplaced = -1

type placementReader struct {
	nodeNames []string
	placement Placement
	placed    int
}

func (r *placementReader) readLine(line string) error {
	line, _, _ = strings.Cut(line, "#")
	if match := rankfileLine.FindStringSubmatch(strings.TrimSpace(line)); match != nil {
		rank, _ := strconv.Atoi(match[1]) // Too many digits give the largest int, which place refuses.
		return r.place(rank, match[2])
	}

	isSeparator := func(c rune) bool { return strings.ContainsRune(",; \t", c) }
	for _, host := range strings.FieldsFunc(line, isSeparator) {
		if err := r.place(r.placed, host); err != nil {
			return err
		}
	}
	return nil
}

func (r *placementReader) place(rank int, host string) error {
	node := slices.IndexFunc(r.nodeNames, func(name string) bool { return strings.EqualFold(name, host) })
	if node < 0 {
		return fmt.Errorf("the platform has no node %q%s", host, suggest.Nearest(host, slices.Values(r.nodeNames)))
	}
	if rank >= len(r.placement) || r.placement[rank] != unplaced {
		return fmt.Errorf("rank %d comes twice, or is beyond the program's %d", rank, len(r.placement))
	}
	r.placement[rank] = int32(node)
	r.placed++
	return nil
}
