package convert

import (
	"os"
	"path/filepath"
	"sync"

	"github.com/pathtune/pathtune/internal/record/spool"
	"github.com/pathtune/pathtune/internal/symbols"
)

// symbolCache reads each file's symbols once, for all the ranks that are converted side by side.
type symbolCache struct {
	mutex   sync.Mutex
	byPath  map[string]*symbolFile
	servers *symbols.Debuginfod
}

func newSymbolCache() *symbolCache {
	return &symbolCache{byPath: map[string]*symbolFile{}, servers: symbols.DebuginfodFromEnvironment()}
}

type symbolFile struct {
	mutex    sync.Mutex
	isOpened bool
	modified int64          // -1 if the file is gone
	table    *symbols.Table // nil if it cannot be read
}

func (c *symbolCache) fileAt(path string) *symbolFile {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.byPath[path] == nil {
		c.byPath[path] = &symbolFile{}
	}
	return c.byPath[path]
}

// consult calls a function with a segment's table, and with what an address of the process is in that table.
// It does not if the file is no longer the one that ran, since the names would be the wrong ones.
func (c *symbolCache) consult(segment spool.Segment, address uint64, ask func(*symbols.Table, uint64)) (hasChanged bool) {
	if !filepath.IsAbs(segment.Path) { // The kernel's own code, such as [vdso], has no file.
		return false
	}
	file := c.fileAt(segment.Path)
	file.mutex.Lock()
	defer file.mutex.Unlock()
	if !file.isOpened {
		file.open(segment.Path, c.servers)
	}

	switch {
	case file.modified != segment.Modified:
		return true
	case file.table == nil:
	case segment.HasOffset:
		offsetInFile := address - segment.Start + segment.Offset
		ask(file.table, file.table.AddressOf(offsetInFile))
	default:
		ask(file.table, address-segment.Base)
	}
	return false
}

func (f *symbolFile) open(path string, servers *symbols.Debuginfod) {
	f.isOpened = true
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		f.modified = -1
		return
	}
	f.modified = info.ModTime().Unix()
	f.table, _ = symbols.Open(path, servers) // Without symbols, its code is named after the file.
}
