package report

import (
	"fmt"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/report/document"
)

// Communication gets a remark in advice, and a table in the critical path, where it leads that path.

func communicationShare(network *advisor.Network) string {
	path := "critical path"
	if network.IsPhase {
		path = "phase's critical path"
	}
	return fmt.Sprintf("Communication is %s of the %s", percentOf(network.Critical, network.Of), path)
}

// networkRemark is empty for nil.
func (w wording) networkRemark(network *advisor.Network) string {
	if network == nil {
		return ""
	}
	share := communicationShare(network)
	if len(network.Calls) > 0 {
		share += ": " + firstFew(network.Calls, func(call advisor.Call) string {
			name := call.Name
			if call.Caller != "" {
				name += " in " + w.nameInSentence(call.Caller)
			}
			return fmt.Sprintf("%s (%s)", name, percentOf(call.Critical, network.Of))
		})
	}
	return fmt.Sprintf("%s. No faster network gains more than %s; try whatif --network 50%%.", share, units.Percent(network.IdealGain))
}

func (w wording) showNetwork(doc *document.Document, network *advisor.Network) {
	doc.Sayf("%s. Halving its time would gain %s, and removing it %s.",
		communicationShare(network), units.Percent(*network.HalvedGain), units.Percent(network.IdealGain))
	if len(network.Calls) == 0 {
		return
	}
	columns := document.Columns{Text: []string{"Call", "Caller"}, Numbers: []string{"On the path", "Share", "Total"}}
	doc.AddTable(columns, len(network.Calls), func(i int) []string {
		call := network.Calls[i]
		return []string{call.Name, w.name(call.Caller), w.time(call.Critical), percentOf(call.Critical, network.Of), w.time(call.Total)}
	})
}

type networkJSON struct {
	CriticalTime float64    `json:"critical_time"`
	IdealGain    float64    `json:"ideal_gain"`
	HalvedGain   *float64   `json:"halved_gain"`
	Calls        []callJSON `json:"calls"`
}

type callJSON struct {
	Name     string  `json:"call"`
	Caller   string  `json:"caller"`
	Critical float64 `json:"critical_time"`
	Total    float64 `json:"total_time"`
}

func newNetworkJSON(network *advisor.Network) *networkJSON {
	if network == nil {
		return nil
	}
	return &networkJSON{
		CriticalTime: network.Critical,
		IdealGain:    network.IdealGain,
		HalvedGain:   network.HalvedGain,
		Calls:        mapped(network.Calls, func(call advisor.Call) callJSON { return callJSON(call) }),
	}
}
