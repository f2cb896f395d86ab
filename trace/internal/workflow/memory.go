package workflow

import (
	"fmt"
	"math"
	"strings"
	"unicode"

	"github.com/pathtune/pathtune/internal/base/textfile"
	"github.com/pathtune/pathtune/internal/rundata"
)

// memoryUnits has the mebibytes in each unit. Slurm, Cromwell and Nextflow all mean 1,024 MB by a GB.
var memoryUnits = map[string]float64{
	"b": 0x1p-20, "bytes": 0x1p-20,
	"k": 0x1p-10, "kb": 0x1p-10, "ki": 0x1p-10, "kib": 0x1p-10,
	"m": 1, "mb": 1, "mi": 1, "mib": 1,
	"g": 0x1p10, "gb": 0x1p10, "gi": 0x1p10, "gib": 0x1p10,
	"t": 0x1p20, "tb": 0x1p20, "ti": 0x1p20, "tib": 0x1p20,
}

// parseMemory returns the mebibytes in a text such as "36 GB" or "512M", and 0 for an empty one.
// A bare number is in the given unit.
func parseMemory(numbers textfile.Numbers, text, unit string) (float64, error) {
	if text == "" {
		return 0, nil
	}
	number := strings.TrimRightFunc(text, unicode.IsLetter)
	if number != text {
		unit = strings.ToLower(text[len(number):])
	}
	size, err := numbers.Parse(strings.TrimSpace(number))
	mebibytes := size * memoryUnits[unit]
	if err != nil || size < 0 || memoryUnits[unit] == 0 || mebibytes > math.MaxInt32 {
		return 0, fmt.Errorf("%q is not an amount of memory, such as 512 MB or 36 GB", text)
	}
	return mebibytes, nil
}

// request notes that a task asked for so much of a resource, rounded up. Asking for none is no request.
func (t *task) request(resource string, units float64) {
	if units > 0 {
		t.requests = append(t.requests, amount{resource: resource, units: int(math.Ceil(min(units, math.MaxInt32)))})
	}
}

func (t *task) requestMemory(mebibytes float64) { t.request(rundata.Memory, mebibytes) }
