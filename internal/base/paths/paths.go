// Package paths tells where a write would land, so that a command can refuse to overwrite its own input.
// It compares files by their identity on disk, not by their names, so links do not mislead it. A file that does not exist
// yet is known by its name and the identity of its folder.
package paths

import (
	"io/fs"
	"os"
	"path/filepath"
)

// Target returns the file that a write to a path replaces or creates, without symbolic links.
func Target(path string) string {
	target, err := filepath.EvalSymlinks(path)
	if err == nil {
		return target
	}
	folder, name := filepath.Split(path) // Dir would shorten "link/.." to the wrong folder
	folder, err = filepath.EvalSymlinks(folder + ".")
	if err != nil {
		return path
	}
	return filepath.Join(folder, name)
}

// Same reports whether two paths lead to one file, or will once it is written.
func Same(a, b string) bool {
	if a == "" || b == "" {
		return false
	}
	a = Target(a)
	b = Target(b)
	if existsAsOne(a, b) {
		return true
	}
	return filepath.Base(a) == filepath.Base(b) && existsAsOne(filepath.Dir(a), filepath.Dir(b))
}

func existsAsOne(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// Within reports whether a path is a folder, lies at any depth in it, or is linked to from there.
func Within(path, folder string) bool {
	return Same(path, folder) || AmongFiles(path, folder, func(string) bool { return true })
}

// AmongFiles is Within for only those files of the folder whose names count.
func AmongFiles(path, folder string, counts func(name string) bool) bool {
	path = Target(path)
	if counts(filepath.Base(path)) && isBelow(path, folder) {
		return true
	}
	return isLinkedFrom(path, folder, counts)
}

func isLinkedFrom(path, folder string, counts func(name string) bool) bool {
	if _, err := os.Stat(path); err != nil {
		return false
	}

	// Errors are ignored, since no reader gets at what cannot be listed either.
	isLinked := false
	_ = fs.WalkDir(os.DirFS(folder), ".", func(name string, _ fs.DirEntry, _ error) error {
		if counts(filepath.Base(name)) && existsAsOne(path, filepath.Join(folder, name)) {
			isLinked = true
			return fs.SkipAll
		}
		return nil
	})
	return isLinked
}

// isBelow climbs by "..", which leads to the real parent even if the working folder was entered through a link.
func isBelow(path, folder string) bool {
	for above := filepath.Dir(path); !existsAsOne(above, folder); above = filepath.Join(above, "..") {
		_, err := os.Stat(above)
		isRoot := existsAsOne(above, filepath.Join(above, ".."))
		if err != nil || isRoot {
			return false
		}
	}
	return true
}
