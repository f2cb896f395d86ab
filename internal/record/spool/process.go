package spool

import (
	"cmp"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// Process is the files of one program in one process. After an exec, the same process id has a second Process.
type Process struct {
	Header           // of its first thread
	Stem    string   // the path that all its files begin with
	Threads []string // the files of records, the first thread's first
	Bytes   int64    // of all its files

	// FindJobs sets these.
	Parent    *Process
	Successor *Process // the program that it went on to exec
	children  []*Process

	files []string
}

const firstThreadSuffix = "0000"

var threadSuffix = regexp.MustCompile(`^\d{4}$`)

// Read returns the processes of a spool whose first thread has a header.
func Read(folder string) ([]*Process, error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}

	// The entries are in order of name, so the files of a process come together, and its first thread's leads.
	var processes []*Process
	current := &Process{}
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		name, suffix, _ := strings.Cut(entry.Name(), ".")
		stem := filepath.Join(folder, name)
		if suffix == firstThreadSuffix {
			header, err := readHeaderAt(path)
			if err != nil {
				return nil, err
			}
			current = &Process{Header: header, Stem: stem}
			processes = append(processes, current)
		}
		if stem == current.Stem {
			current.addFile(path, suffix, entry)
		}
	}
	return slices.DeleteFunc(processes, (*Process).isBlank), nil
}

func (p *Process) addFile(path, suffix string, entry fs.DirEntry) {
	p.files = append(p.files, path)
	if threadSuffix.MatchString(suffix) {
		p.Threads = append(p.Threads, path)
	}
	if info, err := entry.Info(); err == nil {
		p.Bytes += info.Size()
	}
}

// LastProgram follows a process through all its execs.
func (p *Process) LastProgram() *Process {
	for p.Successor != nil {
		p = p.Successor
	}
	return p
}

// WithDescendants returns a process and all that came from it, in the order in which they began.
func (p *Process) WithDescendants() []*Process {
	all := []*Process{p}
	for i := 0; i < len(all); i++ {
		all = append(all, all[i].children...)
		if all[i].Successor != nil {
			all = append(all, all[i].Successor)
		}
	}
	slices.SortStableFunc(all, func(a, b *Process) int { return cmp.Compare(a.Began, b.Began) })
	return all
}

// PartPath is where the conversion keeps what it has made of a rank.
func (p *Process) PartPath() string { return p.Stem + ".part" }

// DiscardRecords frees the disk of all but a process's part and its header, by which a later try knows the job.
func (p *Process) DiscardRecords() error {
	first := p.Threads[0]
	for _, path := range p.files {
		if path != first && path != p.PartPath() {
			_ = os.Remove(path) // What stays goes with the spool.
		}
	}
	if p.Flushed == 0 && !p.IsRank() { // The file is small, and a script may leave many thousands.
		return nil
	}

	// Cutting the file short would kill a process that still has it mapped, so it is replaced.
	file, err := os.Open(first)
	if err != nil {
		return err
	}
	defer file.Close()
	header, err := io.ReadAll(io.LimitReader(file, p.size()))
	if err != nil {
		return err
	}
	return WriteWhole(first, header)
}
