package main

import (
	"regexp"
	"slices"
	"strings"
)

func (m mpi) causes() {
	program := m.buildWith("gcc", "causes.c", "-O0")
	folder := m.record(program).folder
	advice := explain(m.T, folder, "--top", "all")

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
	m.checkCodeOnPages(folder)
}

func (m mpi) checkCodeOnPages(folder string) {
	withSource := output(m.T, "report", folder, "--top", "all", "--with-source", "-o", "-")
	_, code, _ := strings.Cut(withSource, "<h3>copies ")
	code, _, _ = strings.Cut(code, "</section>")
	expectWords(m.T, code, "Hot lines", "the hot line", "Library calls", "mem", "on copying or clearing memory")

	for _, args := range [][]string{{"report", "-o", "-"}, {"report", "--by", "line", "-o", "-"}, {"advise", "--format", "html"}} {
		page := output(m.T, append(args, folder, "--top", "all")...)
		if regexp.MustCompile(`the hot line\b`).MatchString(page) || !strings.Contains(page, "causes.c:") {
			m.Errorf("%v: the page has source text, or no lines", args)
		}
	}
}
