package main

import (
	"bytes"
	"compress/gzip"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/internal/pipeline"
	"github.com/pathtune/pathtune/internal/testenv"
)

// bomb unpacks to a beginning and then 8 GiB of a filling, since gzip's members can be strung together.
func bomb(beginning, filling string) string {
	pack := func(text string) string {
		var packed bytes.Buffer
		w := gzip.NewWriter(&packed)
		_, _ = w.Write([]byte(text))
		w.Close()
		return packed.String()
	}
	return pack(beginning) + strings.Repeat(pack(strings.Repeat(filling, 1<<20)), 8<<10)
}

func sparse(t *testing.T, beginning string) string {
	path := save(t, "input", beginning+strings.Repeat(" ", 1<<16))
	if err := os.Truncate(path, 100<<30); err != nil {
		testenv.Absent(t, "the file system has no sparse files: %v", err)
	}
	return path
}

// damagedClimate overwrites some bytes of a copy of that archive.
func damagedClimate(t *testing.T, name string, at int, with string) string {
	folder := t.TempDir()
	if err := os.CopyFS(folder, os.DirFS(testenv.Data("climate"))); err != nil {
		t.Fatal(err)
	}
	text := []byte(contentOf(t, filepath.Join(folder, name)))
	copy(text[at:], with)
	if err := os.WriteFile(filepath.Join(folder, name), text, 0o600); err != nil {
		t.Fatal(err)
	}
	return folder
}

// Each runs with 1 GB of memory and 20 s of the CPU.
func TestInputPastALimitIsRefused(t *testing.T) {
	testenv.Linux(t) // Only Linux enforces the cap on memory.
	binary, graph := filepath.Join(t.TempDir(), "pathtune"), testenv.Data("pipeline.dot")
	if out, err := exec.CommandContext(t.Context(), "go", "build", "-race=false", "-o", binary, ".").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	file, many := func(text string) string { return save(t, "input", text) }, strings.Repeat
	const entities = `<!DOCTYPE a [<!ENTITY a "xx"><!ENTITY b "&a;&a;">]><adag><job id="&b;"/></adag>`
	const lie = "\xff\xff\xff\xff\xff\xff\xff\xff\x7f"
	for name, c := range map[string]struct {
		want string
		args []string
	}{
		"a bomb":             {"200 times", []string{file(bomb(`{"pathtune": 1, `, " "))}},
		"a bomb of rows":     {"200 times", []string{file(bomb("id,duration\n", "\n"))}},
		"a bomb of limits":   {"200 times", []string{graph, "--limits", file(bomb("type,max_improvement\n", "\n"))}},
		"a bomb for a DAG":   {"200 times", []string{testenv.Data("nextflow/trace.txt"), "--dag", file(bomb("flowchart TB\n", " "))}},
		"a huge graph":       {"limit of 4096 MiB", []string{sparse(t, `{"pathtune": 1, `)}},
		"a huge platform":    {"limit of 64 MiB", []string{graph, "--platform", sparse(t, `{"pathtune": 1, `)}},
		"deep JSON":          {"depth", []string{file(`{"pathtune": 1, "x": ` + many("[", 1e6))}},
		"deep DOT":           {"nested deeper", []string{file("digraph " + many("{", 1e6))}},
		"deep GXL":           {"nested deeper", []string{file("<gxl>" + many("<a>", 1e6))}},
		"deep DAX":           {"nested deeper", []string{file("<adag>" + many("<a>", 1e6))}},
		"entities":           {"not valid XML", []string{file(entities)}},
		"a long chain":       {"2 million edges", []string{file("digraph { a" + many("->a", 3e6) + "}")}},
		"a product of nodes": {"2 million edges", []string{file("digraph { {" + many("a ", 1e5) + "} -> {" + many("b ", 1e5) + "} }")}},
		"a wide table":       {"1,000 columns", []string{file("id,duration" + many(",", 30_000) + many("\na,1", 1e6))}},
		"a lying STG":        {"promises", []string{file("9000000000000\n0 0 0\n1 1 8000000000000 0\n")}},
		"a lying DAGGEN":     {"NODE_COUNT", []string{file("NODE_COUNT 9000000000000\nNODE 0 - ROOT 0 0\n")}},
		"lying cores":        {"limit", []string{file("id,duration,cores,start\na,1,2000000000,0\n")}},
		"a lying chunk size": {"chunk sizes", []string{damagedClimate(t, "traces.otf2", 12, lie)}},
		"a lying record":     {"damaged", []string{damagedClimate(t, "traces.def", 19, lie)}},
		"a lying event":      {"damaged", []string{damagedClimate(t, "traces/1.evt", 18, "\x0e"+lie), "--strict"}},
	} {
		const script = `ulimit -d 1000000 && ulimit -t 20 && exec "$0" advise "$@"`
		capped := exec.CommandContext(t.Context(), "sh", append([]string{"-c", script, binary}, c.args...)...)
		out, _ := capped.CombinedOutput()
		isOneLine := bytes.Count(out, []byte("\n")) == 1
		if capped.ProcessState.ExitCode() != pipeline.StatusBadInput || !isOneLine || !bytes.Contains(out, []byte(c.want)) {
			t.Errorf("%s: %v: %.300s", name, capped.ProcessState, out)
		}
	}

	// A limit on the size of files stands in for a full disk.
	kept := save(t, "kept.json", "as it was")
	for _, args := range [][]string{
		{"export", testenv.Data("climate"), "--to", "json", "-o", kept},
		{"generate", "mpi", "-o", filepath.Dir(kept)},
	} {
		err := exec.CommandContext(t.Context(), "sh", append([]string{"-c", `ulimit -f 8 && exec "$0" "$@"`, binary}, args...)...).Run()
		if entries, _ := os.ReadDir(filepath.Dir(kept)); err == nil || len(entries) != 1 || contentOf(t, kept) != "as it was" {
			t.Errorf("%v gives %v, and leaves %v", args, err, entries)
		}
	}
}
