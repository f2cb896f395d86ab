package runtimes

import "testing"

func TestEachFileIsOfOneKind(t *testing.T) {
	tests := map[string]func(string) bool{"MPI": IsMPI, "OpenMP": IsOpenMP, "recorder": IsRecorder, "system": IsSystem}
	for file, want := range map[string]string{
		"libmpi.so.40":             "MPI",
		"libmpichfort.so.12":       "MPI",
		"mca_btl_vader.so":         "MPI",
		"libgomp-a34b3233.so.1":    "OpenMP",
		"libpathtune.so (deleted)": "recorder",
		"libc.so.6":                "system",
		"[vdso]":                   "system",
		"libcurl.so.4":             "none",
		"libmpir.so.23":            "none",
	} {
		for kind, is := range tests {
			if is(file) != (kind == want) {
				t.Errorf("%s is of the kind %s, but the test for %s gives %v", file, want, kind, is(file))
			}
		}
	}
}
