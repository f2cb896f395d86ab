package main

import (
	"path/filepath"
	"regexp"

	"github.com/pathtune/pathtune/internal/testenv"
)

// otf2-print says what the archive has, so the records are those of the format and not just those that pathtune reads back.
func (m mpi) windows() {
	r := m.record(m.launcher, "-np", "3", m.build("windows.c"))
	expect(m.T, "status and output", []any{r.status, r.stdout}, []any{0, "8\n"})
	m.check(r, 4+4+1, "one_sided_ignored") // A rank without a core waits for nothing that the trace shows.

	printed := m.must(testenv.Program(m, "otf2-print"), filepath.Join(r.folder, "traces.otf2"))
	for record, want := range map[string]int{
		`RMA_COLLECTIVE_END .* Operation: BARRIER`:    6,
		`RMA_COLLECTIVE_END .* Operation: \w+_HANDLE`: 6,
		`RMA_GROUP_SYNC `: 12,
		`RMA_REQUEST_LOCK .* Remote: 0 .* EXCLUSIVE`:     3,
		`RMA_RELEASE_LOCK `:                              6,
		`RMA_ATOMIC .* Remote: 0 .* ACCUMULATE, Sent: 8`: 3,
		`RMA_ATOMIC .* FETCH_AND_ADD`:                    3,
		`RMA_OP_COMPLETE_NON_BLOCKING `:                  3,
	} {
		expect(m.T, record, len(regexp.MustCompile(record).FindAllString(printed, -1)), want)
	}
}
