package trace

import "github.com/pathtune/pathtune/trace/internal/ingest"

// UsedOptions says which of the Options can change how an input is read. It has those that only some formats need.
type UsedOptions struct {
	WholeRun   bool
	EagerLimit bool
	Farm       bool
}

// reportUse fills in o.Used. It needs the result as the reader gave it, with its farms.
func (o Options) reportUse(result *ingest.Result) {
	if o.Used == nil {
		return
	}
	// Only a trace of events has the calls and messages that these options interpret.
	hasEvents := o.Format == OTF2
	// A graph file stores the farms that were found in its trace. They can be dropped, but none can be found anew.
	dropsFarms := o.Farm != nil && !*o.Farm && len(result.Farms) > 0
	*o.Used = UsedOptions{WholeRun: hasEvents, EagerLimit: hasEvents, Farm: hasEvents || dropsFarms}
}
