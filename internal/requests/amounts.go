package requests

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/pathtune/pathtune/internal/base/printable"
	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/rundata"
)

// mebibytesInGibibyte is what Nextflow and Slurm call the MB in a GB. Sizes are read as they do it.
const mebibytesInGibibyte = 1024

// mostUnits keeps sums far from overflow. As memory it is two petabytes.
const mostUnits = math.MaxInt32

// String gives "4 cores", "7.25 GB of memory" or "2 of gpu".
func (a Amount) String() string {
	switch a.Resource {
	case Cores:
		return units.Count(a.Units, "core")
	case rundata.JobSlots:
		return units.Count(a.Units, "job") + " at once"
	case Memory:
		return units.Memory(float64(a.Units)) + " of memory"
	}
	return fmt.Sprintf("%d of %s", a.Units, printable.Short(a.Resource))
}

// ParseAmounts reads a list such as "cores=2,memory=7.5GB,gpu=1". Cores may be called cpus or threads, as the engines do.
func ParseAmounts(text string) ([]Amount, error) {
	var amounts []Amount
	for item := range strings.SplitSeq(text, ",") {
		name, value, hasValue := strings.Cut(item, "=")
		name = strings.TrimSpace(name)
		if !hasValue || name == "" {
			return nil, fmt.Errorf("write %q like cores=4, memory=8GB or gpu=1", item)
		}
		amount, err := parseAmount(name, strings.TrimSpace(value))
		if err != nil {
			return nil, err
		}
		amounts = append(amounts, amount)
	}
	return amounts, nil
}

func parseAmount(name, value string) (Amount, error) {
	least := 0
	switch strings.ToLower(name) {
	case Memory, "mem":
		return parseMemory(value)
	case "mem_mb":
		return parseMemory(value + "MB")
	case "mem_gb":
		return parseMemory(value + "GB")
	case "jobs":
		name = rundata.JobSlots
	case Cores, "cpus", "threads":
		name = Cores
		least = 1
	}
	count, err := strconv.Atoi(value)
	if err != nil || count < least || count > mostUnits {
		return Amount{}, fmt.Errorf("%s must be a whole number from %d to %d", printable.Short(name), least, mostUnits)
	}
	return Amount{Resource: name, Units: count}, nil
}

// sizePattern has two groups, the number and its prefix. Nextflow puts a point between them.
var sizePattern = regexp.MustCompile(`^(\d+(?:\.\d+)?)[ .]?([mgt])(?:i?b)?$`)

func parseMemory(text string) (Amount, error) {
	if match := sizePattern.FindStringSubmatch(strings.ToLower(text)); match != nil {
		number, err := units.ParseNumber(match[1])
		mebibytes := math.Ceil(number * math.Pow(mebibytesInGibibyte, float64(strings.Index("mgt", match[2]))))
		if err == nil && mebibytes <= mostUnits {
			return Amount{Resource: Memory, Units: int(mebibytes)}, nil
		}
	}
	return Amount{}, fmt.Errorf("%q is no size of memory: write it like 500MB or 7.5GB", text)
}

// ParseRequests reads a step's name, a colon, and a list of amounts. The name may have colons of its own.
func ParseRequests(text string) ([]Request, error) {
	colon := strings.LastIndex(text, ":")
	if colon < 1 {
		return nil, fmt.Errorf("write it like STEP:%s=4,%s=8GB", Cores, Memory)
	}
	amounts, err := ParseAmounts(text[colon+1:])
	var requests []Request
	for _, amount := range amounts {
		requests = append(requests, Request{Step: text[:colon], Amount: amount})
	}
	return requests, err
}
