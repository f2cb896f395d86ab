package convert

import (
	"os"
	"sync"

	"github.com/pathtune/pathtune/internal/record/spool"
	"github.com/pathtune/pathtune/internal/symbols"
)

// symbolCache reads each file's symbols once, for all the ranks that are converted side by side.
type symbolCache struct {
	mutex  sync.Mutex
	byPath map[string]*symbolFile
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

// functionsAt returns no functions if the file is no longer the one that ran, since they would be the wrong ones.
func (c *symbolCache) functionsAt(segment spool.Segment, address uint64) (functions []symbols.Function, hasChanged bool) {
	file := c.fileAt(segment.Path)
	file.mutex.Lock()
	defer file.mutex.Unlock()
	if !file.isOpened {
		file.open(segment.Path)
	}

	switch {
	case file.modified != segment.Modified:
		return nil, true
	case file.table == nil:
		return nil, false
	case segment.HasOffset:
		offsetInFile := address - segment.Start + segment.Offset
		return file.table.At(file.table.AddressOf(offsetInFile)), false
	}
	return file.table.At(address - segment.Base), false
}

func (f *symbolFile) open(path string) {
	f.isOpened = true
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		f.modified = -1
		return
	}
	f.modified = info.ModTime().Unix()
	f.table, _ = symbols.Open(path) // Without symbols, its code is named after the file.
}
