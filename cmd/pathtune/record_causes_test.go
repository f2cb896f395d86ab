package main

import (
	"slices"
	"strings"
)

func (m mpi) causes() {
	program := m.buildWith("gcc", "causes.c", "-O0")
	advice := explain(m.T, m.record(program).folder, "--top", "all")

	var found []string
	for _, remedy := range advice.Remedies {
		found = append(found, remedy.Kind+" in "+remedy.Type)
	}
	for _, want := range []string{
		"allocation in allocates", "page_faults in touches", "copying in copies", "io in prints", "unoptimised in computes",
	} {
		if !slices.Contains(found, want) {
			m.Errorf("%s is not among %q", want, found)
		}
	}
	for _, planned := range advice.Recommendations {
		if planned.Type == "copies" {
			expectWords(m.T, planned.Lines[0].Text, "the hot line")
			expect(m.T, "its callee is a copy", strings.Contains(planned.Callees[0].Name, "mem"), true)
		}
	}
	inComputes := slices.DeleteFunc(found, func(remedy string) bool { return !strings.HasSuffix(remedy, " computes") })
	expect(m.T, "causes in plain arithmetic", inComputes, "[unoptimised in computes]")
}
