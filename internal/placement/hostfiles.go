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

var hostName = regexp.MustCompile(`^\w[\w.-]*$`)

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
	out, ranksOn, taken := bufio.NewWriter(w), make([]int, len(p.Nodes)), make([]int, len(p.Nodes))
	for _, node := range placement {
		ranksOn[node]++
	}
	for i, nodes := range p.Split(placement)[:program+1] {
		for rank, node := range nodes {
			slot, cpus := strconv.Itoa(taken[node]%p.Nodes[node].CPUs), p.Nodes[node].CPUs
			if taken[node]++; ranksOn[node] > cpus && cpus > 1 {
				slot = fmt.Sprint("0-", cpus-1)
			}
			if i == program {
				fmt.Fprintf(out, "rank %d=%s slot=%s\n", rank, p.Nodes[node].Name, slot)
			}
		}
	}
	return out.Flush()
}

// WriteHostList writes one program's part for Slurm: each rank's host on a line.
func (p *Problem) WriteHostList(w io.Writer, placement Placement, program int) error {
	out := bufio.NewWriter(w)
	for _, node := range p.Split(placement)[program] {
		fmt.Fprintln(out, p.Nodes[node].Name)
	}
	return out.Flush()
}

var rankLine = regexp.MustCompile(`(?i)^rank\s+(\d+)\s*=\s*(\S+)`)

// ReadPlacement reads a rankfile or a host list of so many ranks. The name is for messages.
func (c *Cluster) ReadPlacement(name string, r io.Reader, ranks int) (Placement, error) {
	text, err := textfile.ReadAll(name, r, 0, textfile.Small)
	if err != nil {
		return nil, err
	}
	placement, listed := slices.Repeat(Placement{-1}, ranks), 0
	names := make([]string, len(c.Nodes))
	for i, node := range c.Nodes {
		names[i] = node.Name
	}
	for i, line := range strings.Split(textfile.WithLF(text), "\n") {
		line, _, _ = strings.Cut(line, "#")
		hosts, rank := strings.FieldsFunc(line, func(c rune) bool { return strings.ContainsRune(",; \t", c) }), listed
		if match := rankLine.FindStringSubmatch(strings.TrimSpace(line)); match != nil {
			hosts = match[2:]
			rank, _ = strconv.Atoi(match[1]) // too many digits give the largest int
		}
		for _, host := range hosts {
			node := slices.IndexFunc(names, func(known string) bool { return strings.EqualFold(known, host) })
			if node < 0 {
				return nil, fmt.Errorf("%s:%d: the platform has no node %q%s", name, i+1, host, suggest.Nearest(host, slices.Values(names)))
			} else if rank >= ranks || placement[rank] >= 0 {
				return nil, fmt.Errorf("%s:%d: rank %d comes twice, or is beyond the program's %d", name, i+1, rank, ranks)
			}
			placement[rank], rank, listed = int32(node), rank+1, listed+1
		}
	}
	if listed < ranks {
		return nil, fmt.Errorf("%s: rank %d of the program's %d has no node", name, slices.Index(placement, -1), ranks)
	}
	return placement, nil
}
