package export

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"unicode"

	"github.com/pathtune/pathtune/internal/requests"
	"github.com/pathtune/pathtune/trace"
)

// Nextflow is what a configuration can say. It has no priorities.
var Nextflow = requests.Engine{MatchesBaseNames: true}

// NextflowConfig writes a file for nextflow's option -c. The advice must be for the engine Nextflow.
func NextflowConfig(w io.Writer, run *trace.Run, advice *requests.Advice) error {
	out := bufio.NewWriter(w)
	writeHeading(out, "//", "Add it with nextflow run -c FILE.", run, advice)

	// Only a host that the user has stated is written. One that was inferred may be smaller than the real one.
	if advice.Host != nil {
		writeComment(out, "//", "These limits bind the local executor. On a cluster, they are what its queue must grant.")
	}
	for _, limit := range advice.Host {
		if limit.Resource == requests.Cores {
			fmt.Fprintf(out, "executor.cpus = %d\n", limit.Units)
		} else {
			fmt.Fprintf(out, "executor.memory = '%d MB'\n", limit.Units)
		}
	}

	reasons := reasonsOf(advice)
	out.WriteString("process {\n")
	for i, request := range advice.Requests { // those of one step come together
		if i == 0 || advice.Requests[i-1].Step != request.Step {
			fmt.Fprintf(out, "    withName: '%s' {\n", selectorOf(request.Step))
		}
		fmt.Fprintf(out, "        %s%s\n", nextflowDirective(request.Amount), reasons.comment("//", request))
		if i == len(advice.Requests)-1 || advice.Requests[i+1].Step != request.Step {
			out.WriteString("    }\n")
		}
	}
	out.WriteString("}\n")
	return out.Flush()
}

// nextflowDirective lets a retry ask for more memory, as pipelines usually do.
func nextflowDirective(amount requests.Amount) string {
	if amount.Resource == requests.Cores {
		return fmt.Sprintf("cpus = %d", amount.Units)
	}
	return fmt.Sprintf("memory = { %d.MB * task.attempt }", amount.Units)
}

// selectorOf returns the inside of a Groovy string, which is a regular expression that matches just this name.
// Any character but the plainest goes by its number. That also covers a leading "!", which would negate, and outer spaces,
// which Nextflow would trim.
func selectorOf(name string) string {
	var selector strings.Builder
	for _, r := range name {
		isPlain := r < unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' || r == ':')
		if isPlain {
			selector.WriteRune(r)
		} else {
			fmt.Fprintf(&selector, `\\x{%x}`, r)
		}
	}
	return selector.String()
}
