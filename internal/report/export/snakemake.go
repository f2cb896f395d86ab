package export

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/pathtune/pathtune/internal/requests"
	"github.com/pathtune/pathtune/internal/rundata"
	"github.com/pathtune/pathtune/trace"
)

// Snakemake is what a profile can say. Its entries become words of a command line, which are split at ":" and "=" and have no
// way to quote those, and where a leading "-" would begin an option. So it holds only plain names.
var Snakemake = requests.Engine{CanName: plainName.MatchString, TakesResource: isInProfile, HasPriorities: true}

var plainName = regexp.MustCompile(`^[\pL_][\pL\pM\pN_.-]*$`)

// resourceName is what Snakemake takes for the name of a resource.
var resourceName = regexp.MustCompile(`^[a-zA-Z_]\w*$`)

func isInProfile(resource string) bool {
	return resource == rundata.JobSlots || resourceName.MatchString(resource)
}

// SnakemakeProfile writes the config.yaml of a profile. The advice must be for the engine Snakemake.
// Settings are lists of NAME=VALUE, since Snakemake 7 takes no mappings, and later versions take both.
func SnakemakeProfile(w io.Writer, run *trace.Run, advice *requests.Advice) error {
	out := bufio.NewWriter(w)
	writeHeading(out, "#", "Save it as DIR/config.yaml, and run snakemake --profile DIR.", run, advice)

	isOnCluster := slices.ContainsFunc(advice.Limits, func(limit requests.Amount) bool { return limit.Resource == rundata.JobSlots })
	unit := cmp.Or(rundata.Of(run).MemoryUnit, rundata.MemoryUnit{Name: "mem_mb", Mebibytes: 1})
	var counts, limits, threads, resources, first []string
	for _, limit := range advice.Limits {
		switch {
		case advice.Hosts > 1: // Snakemake's limits are for the whole run.
		case limit.Resource == rundata.JobSlots:
			counts = append(counts, fmt.Sprintf("jobs: %d\n", limit.Units))
		case limit.Resource == requests.Cores && isOnCluster: // The slots alone limit what is submitted.
		case limit.Resource == requests.Cores:
			counts = append(counts, fmt.Sprintf("cores: %d\n", limit.Units))
		case resourceName.MatchString(limit.Resource):
			limits = append(limits, strconv.Quote(snakemakeAmount(limit, unit)))
		}
	}
	reasons := reasonsOf(advice)
	for _, request := range advice.Requests {
		comment := reasons.comment("#", request)
		if request.Resource == requests.Cores {
			threads = append(threads, strconv.Quote(fmt.Sprintf("%s=%d", request.Step, request.Units))+comment)
		} else {
			resources = append(resources, strconv.Quote(request.Step+":"+snakemakeAmount(request.Amount, unit))+comment)
		}
	}
	for _, step := range advice.First {
		first = append(first, strconv.Quote(step))
	}

	out.WriteString(strings.Join(counts, ""))
	writeYAMLList(out, "resources", limits)
	writeYAMLList(out, "set-threads", threads)
	writeYAMLList(out, "set-resources", resources)
	writeYAMLList(out, "prioritize", first)
	if len(slices.Concat(counts, limits, threads, resources, first)) == 0 {
		out.WriteString("{}\n") // Snakemake refuses a file of nothing but comments.
	}
	return out.Flush()
}

// snakemakeAmount gives memory the name that the rules use, since a limit binds only the requests of its own name.
func snakemakeAmount(amount requests.Amount, unit rundata.MemoryUnit) string {
	if amount.Resource == requests.Memory {
		return fmt.Sprintf("%s=%d", unit.Name, amount.Units/unit.Mebibytes)
	}
	return fmt.Sprintf("%s=%d", amount.Resource, amount.Units)
}

func writeYAMLList(out *bufio.Writer, key string, items []string) {
	if len(items) > 0 {
		fmt.Fprintf(out, "%s:\n", key)
	}
	for _, item := range items {
		fmt.Fprintf(out, "  - %s\n", item)
	}
}
