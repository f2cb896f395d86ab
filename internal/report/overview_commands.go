package report

import (
	"regexp"

	"github.com/pathtune/pathtune/internal/report/document"
	"github.com/pathtune/pathtune/internal/reportdata"
	"github.com/pathtune/pathtune/internal/warning"
	"github.com/pathtune/pathtune/trace"
)

// remedyWithFlag matches a warning whose last clause names a flag. Its groups are the finding and that clause.
var remedyWithFlag = regexp.MustCompile(`^(.*)[;:] ([^;:]*\B--?[a-z][^;]*)$`)

// cutAtFlag splits a warning into a finding for any reader, and a remedy for the command line, which may be empty.
// That is for workflows, whose pages go to people who have never run pathtune. The remedies for a program are for whoever records it.
func (o overview) cutAtFlag(whole trace.Warning) (finding trace.Warning, remedy string) {
	parts := remedyWithFlag.FindStringSubmatch(whole.Message)
	if parts == nil || !o.traits.SharesCores || warning.FlagIgnored.Is(whole) {
		return whole, ""
	}
	whole.Message = parts[1]
	return whole, parts[2]
}

// showCommands ends the page with all that needs a flag.
func (o overview) showCommands(doc *document.Document) {
	var commands document.Commands
	add := func(isOfUse bool, purpose, typed string) {
		if isOfUse {
			commands = append(commands, document.Command{Purpose: purpose, Typed: "pathtune " + typed})
		}
	}
	data := o.data
	advised := reportdata.RequestsOf(o.plan)
	hasRequests := advised != nil && !advised.IsEmpty()
	couldReschedule := data.Rescheduled != nil || data.IsTooLargeToReschedule || reportdata.CouldAdviseOnCores(o.run, o.plan)

	add(data.Code.HasLines() && !o.withSource, "This page with the text of the hot lines", "report RUN --with-source -o report.html")
	add(hasRequests, "The requests, for Nextflow", "export RUN --to nextflow-config -o tuned.config")
	add(hasRequests, "The requests, for Snakemake", "export RUN --to snakemake-profile -o config.yaml")
	add(data.HasNewSchedule(), "The new schedule, as a run for the commands below", "advise RUN --reschedule best -o new.json")
	add(couldReschedule && o.plan.Loop == nil, "A plan for tuning and rescheduling together", "report RUN --reschedule best -o report.html")
	add(true, "The prediction for any shares", "whatif RUN --improve NAME=20%")
	add(o.traits.SharesCores, "The prediction for any number of cores", "whatif RUN --host cores=16")
	add(o.run.Pinned && len(o.run.Graph.Processors()) > 1, "What evening out the work would gain", "balance RUN")
	add(true, "The whole plan, with all that is left out here", "advise RUN --format json")
	add(data.OtherTypes() > 0, "The time of every "+o.noun(), "path RUN --format csv")
	add(true, "A timeline with every task, for Perfetto", "export RUN --to perfetto -o run.trace.json")
	add(true, "What the tuning really gained", "verify RUN TUNED-RUN -o before-and-after.html")
	for _, whole := range o.furtherWarnings() {
		if finding, remedy := o.cutAtFlag(whole); remedy != "" {
			commands = append(commands, document.Command{Purpose: "Since " + finding.Message, Text: remedy})
		}
	}

	doc.Add(document.Heading("On the command line"))
	doc.Add(commands)
}
