// Package memory says how much more of it this process can have, so that an input which needs more can be refused in time.
//
// That is the least of what the machine has free, what the process's control groups allow, as those of a batch job or a container do,
// and what its own limits do. It is known only on Linux, from the files under /proc and /sys.
package memory

import (
	"math"
	"os"
	"path"
	"regexp"
	"strconv"
	"strings"
)

// availableUnder returns bytes, from the files under a root. Where nothing limits them it returns the largest number.
func availableUnder(root string) int64 {
	read := func(name string) string {
		text, _ := os.ReadFile(path.Join(root, name)) // A file that is missing sets no limit.
		return string(text)
	}
	const kibibyte = 1024
	status := read("proc/self/status")
	limits := read("proc/self/limits")

	available := int64(math.MaxInt64)
	limitTo := func(limit, used int64) {
		if limit >= 0 {
			available = min(available, max(0, limit-max(0, used)))
		}
	}
	limitTo(kibibyte*numberAfter("MemAvailable:", read("proc/meminfo")), 0)
	limitTo(numberAfter("Max data size", limits), kibibyte*numberAfter("VmData:", status))
	limitTo(numberAfter("Max address space", limits), kibibyte*numberAfter("VmSize:", status))
	for _, file := range limitFilesOf(read("proc/self/cgroup")) {
		limitTo(numberAfter("", read(file)), kibibyte*numberAfter("RssAnon:", status))
	}
	return available
}

// numberAfter returns the one that follows a label at the start of a line, or -1.
func numberAfter(label, text string) int64 {
	match := regexp.MustCompile(`(?m)^` + label + `[ \t]*(\d+)`).FindStringSubmatch(text)
	if match == nil {
		return -1
	}
	number, err := strconv.ParseInt(match[1], 10, 64)
	if err != nil {
		return -1
	}
	return number
}

// limitFilesOf takes lines such as "0::/slurm/job_7", and returns the files with the limits of those groups and of all above them.
func limitFilesOf(groups string) (files []string) {
	for line := range strings.Lines(groups) {
		fields := strings.SplitN(strings.TrimSpace(line), ":", 3)
		var folder, name string
		switch {
		case len(fields) < 3:
			continue
		case fields[1] == "": // version 2
			folder, name = "sys/fs/cgroup", "memory.max"
		case fields[1] == "memory":
			folder, name = "sys/fs/cgroup/memory", "memory.limit_in_bytes"
		default:
			continue
		}
		for group := path.Join("/", fields[2]); ; group = path.Dir(group) {
			files = append(files, path.Join(folder, group, name))
			if group == "/" {
				break
			}
		}
	}
	return files
}
