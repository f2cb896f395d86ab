package report

import (
	"fmt"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/base/printable"
	"github.com/pathtune/pathtune/internal/base/units"
)

func pathName(n *advisor.Network) string {
	if n.IsPhase {
		return "phase's critical path"
	}
	return "critical path"
}

func (w wording) networkRemark(n *advisor.Network) string {
	text := fmt.Sprintf("Communication is %s of the %s", percentOf(n.Critical, n.Of), pathName(n))
	if len(n.Calls) > 0 {
		text += ": " + someOf(len(n.Calls), func(i int) string {
			call := n.Calls[i]
			if call.Caller != "" {
				call.Name += " in " + printable.Short(call.Caller)
			}
			return fmt.Sprintf("%s (%s)", call.Name, percentOf(call.Critical, n.Of))
		})
	}
	return fmt.Sprintf("%s. No faster network gains more than %s; try whatif --network 50%%.", text, units.Percent(n.IdealGain))
}

func (w wording) showNetwork(d *Document, n *advisor.Network) {
	d.Say("Communication is %s of the %s. Halving its time would gain %s, and removing it %s.",
		percentOf(n.Critical, n.Of), pathName(n), units.Percent(*n.HalvedGain), units.Percent(n.IdealGain))
	if len(n.Calls) > 0 {
		d.show([]string{"Call", "Caller", "On the path", "Share", "Total"}, 2, len(n.Calls), func(i int) []string {
			call := n.Calls[i]
			return []string{call.Name, call.Caller, w.time(call.Critical), percentOf(call.Critical, n.Of), w.time(call.Total)}
		})
	}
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

func newNetworkJSON(n *advisor.Network) *networkJSON {
	if n == nil {
		return nil
	}
	out := &networkJSON{CriticalTime: n.Critical, IdealGain: n.IdealGain, HalvedGain: n.HalvedGain, Calls: []callJSON{}}
	for _, call := range n.Calls {
		out.Calls = append(out.Calls, callJSON(call))
	}
	return out
}
