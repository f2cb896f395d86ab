package replay

import (
	"slices"

	"github.com/pathtune/pathtune/internal/peers"
	"github.com/pathtune/pathtune/internal/rundata"
	"github.com/pathtune/pathtune/trace"
)

// AgreeOnWhole gives each stretch of a trace what is judged by all of them. All of the group must call it.
func AgreeOnWhole(group peers.Group, stretch *trace.Run) error {
	if err := agreeOnOffCPU(group, stretch); err != nil {
		return err
	}
	return agreeOnTransfers(group, stretch)
}

func agreeOnOffCPU(group peers.Group, stretch *trace.Run) error {
	var own []cpuAccount
	if len(stretch.CPUTimes) > 0 {
		own = cpuAccountsOf(stretch)
	}
	sums, err := peers.Agree(group, own, nil, addAccounts)
	data := rundata.Of(stretch)
	for _, account := range own {
		data.OffCPUShares = append(data.OffCPUShares, sums[account.Recorded.Processor].offCPUShare())
	}
	return err
}

// addAccounts goes by the names of the processors, since only some stretches may have a thread.
func addAccounts(byStretch [][]cpuAccount) (map[string]cpuAccount, error) {
	sums := map[string]cpuAccount{}
	for _, account := range slices.Concat(byStretch...) {
		sum := sums[account.Recorded.Processor]
		sum.Recorded.Code += account.Recorded.Code
		sum.Recorded.Queued += account.Recorded.Queued
		sum.Recorded.Blocked += account.Recorded.Blocked
		sum.Code += account.Code
		sum.Apart += account.Apart
		sums[account.Recorded.Processor] = sum
	}
	return sums, nil
}

// agreeOnTransfers tells transfers from stalls by the calls of all stretches.
func agreeOnTransfers(group peers.Group, stretch *trace.Run) error {
	t := transfersWithoutLimits(stretch, stretch.Graph)
	if !t.hasSizes || stretch.Unit != "s" {
		return nil
	}

	bySite := t.residualsBySite()
	var own []residuals
	for _, site := range bySite {
		if site != nil {
			own = append(own, *site)
		}
	}
	sums, err := peers.Agree(group, own, nil, addResiduals)
	if err != nil {
		return err
	}
	for _, site := range bySite { // All stretches have one call tree, and so transfers at the same sites.
		if site != nil {
			*site = sums[0]
			sums = sums[1:]
		}
	}

	isAnySiteSlow := t.setLimits(stretch.Graph, bySite)
	if isAnySiteSlow {
		signs, err := peers.Agree(group, t.signsOfNetwork(stretch.Graph), nil, joinSigns)
		if err != nil {
			return err
		}
		t.allowFor(signs)
	}
	rundata.Of(stretch).TransferLimits = t.limits()
	return nil
}

func addResiduals(byStretch [][]residuals) ([]residuals, error) {
	sums := make([]residuals, len(byStretch[0]))
	for _, sites := range byStretch {
		for i, site := range sites {
			for power, class := range site {
				sums[i][power].Count += class.Count
				sums[i][power].Seconds += class.Seconds
			}
		}
	}
	return sums, nil
}

func joinSigns(byStretch []networkSigns) (joined networkSigns, _ error) {
	for _, signs := range byStretch {
		joined.HasQuickCall = joined.HasQuickCall || signs.HasQuickCall
		joined.HasSlowCall = joined.HasSlowCall || signs.HasSlowCall
	}
	return joined, nil
}
