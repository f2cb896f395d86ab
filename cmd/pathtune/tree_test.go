package main

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// treeGraph has two ranks side by side. The critical path is rank 0 alone, with 1000.
//
//	main(4) -> a -> b -> c -> step -> solve, at two lines (300 + 100; on rank 1, 500)
//	                                 -> qsort (20) -> msort (80) -> compare (200)
//	                                 -> walk (50) -> walk (50)
//	                                 -> even (40) -> odd (50) -> even (45) -> odd (58)
//	                                 -> tiny (3)
const treeGraph = `{"pathtune": 2, "pinned": true,
	"functions": [{"name": "main"}, {"name": "a"}, {"name": "b"}, {"name": "c"}, {"name": "step"}, {"name": "void ns::solve<3>(int)"},
		{"name": "compare"}, {"name": "walk"}, {"name": "even"}, {"name": "odd"}, {"name": "tiny"}],
	"calls": [
		{"function": "main"}, {"function": "a", "caller": 0}, {"function": "b", "caller": 1}, {"function": "c", "caller": 2},
		{"function": "step", "caller": 3, "at": {"line": {"file": "s.c", "line": 1}}},
		{"function": "step", "caller": 3, "at": {"line": {"file": "s.c", "line": 2}}},
		{"function": "void ns::solve<3>(int)", "caller": 4}, {"function": "void ns::solve<3>(int)", "caller": 5},
		{"function": "step", "caller": 4, "callee": {"name": "qsort"}}, {"function": "step", "caller": 8, "callee": {"name": "msort"}},
		{"function": "compare", "caller": 9}, {"function": "walk", "caller": 4}, {"function": "walk", "caller": 11},
		{"function": "even", "caller": 4}, {"function": "odd", "caller": 13}, {"function": "even", "caller": 14},
		{"function": "odd", "caller": 15}, {"function": "tiny", "caller": 5}],
	"tasks": [
		{"id": "x", "processor": 0,
			"work": {"main": 4, "void ns::solve<3>(int)": 400, "step": 100, "compare": 200, "walk": 100, "even": 85, "odd": 108, "tiny": 3},
			"split": [
				{"call": 0, "time": 4}, {"call": 6, "time": 300}, {"call": 7, "time": 100},
				{"call": 8, "time": 20}, {"call": 9, "time": 80},
				{"call": 10, "time": 200}, {"call": 11, "time": 50}, {"call": 12, "time": 50}, {"call": 13, "time": 40},
				{"call": 14, "time": 50}, {"call": 15, "time": 45}, {"call": 16, "time": 58}, {"call": 17, "time": 3}]},
		{"id": "y", "processor": 1, "work": {"void ns::solve<3>(int)": 500}, "split": [{"call": 6, "time": 500}]}]}`

func TestACallTreeIsFoldedToWhatMatters(t *testing.T) {
	got := output(t, "path", save(t, "tree.json", treeGraph), "--tree")
	want := `Call On the path Share Own Total Own total
		main 1000 100% 4 1500 4
		· step — via 3 calls 996 99.6% 0 1496 0
		· · ns::solve 400 40% 400 900 900
		· · qsort 300 30% 100 300 100
		· · · compare 200 20% 200 200 200
		· · even 193 19.3% 40 193 40
		· · · odd — recursive 153 15.3% 108 153 108
		· · · · even 45 4.5% 45 45 45
		· · walk — recursive 100 10% 100 100 100
		Hidden: 4 calls with 3 on the path (0.3%) and 3 in total.`
	if !strings.Contains(strings.Join(strings.Fields(got), " "), strings.Join(strings.Fields(want), " ")) {
		t.Errorf("got:\n%s", got)
	}
	page := output(t, "path", save(t, "tree.json", treeGraph), "--tree", "--format=html")
	if !strings.Contains(page, "· · <span>walk</span> — recursive") {
		t.Error("the page lacks a row with its depth and its note")
	}
}

func TestTheTreeOfARegionStartsThere(t *testing.T) {
	got := output(t, "path", save(t, "tree.json", treeGraph), "--tree", "--region", "even", "--region", "ns::*", "--format=csv")
	want := `depth,type,critical_time,total_time,own_critical_time,own_total_time,kind,source
0,(outside the phase),407,407,407,407,overhead,
0,void ns::solve<3>(int),400,900,400,900,code,
0,even,193,193,40,40,code,
1,odd,153,153,108,108,code,
2,even,45,45,45,45,code,
`
	if got != want {
		t.Errorf("got:\n%s", got)
	}
}

func TestTheJSONOfATreeHasEveryRow(t *testing.T) {
	type row struct {
		Depth    int     `json:"depth"`
		Name     string  `json:"short_name"`
		Library  bool    `json:"library"`
		Critical float64 `json:"critical_time"`
		OwnTotal float64 `json:"own_total_time"`
	}
	var got struct{ Tree []row }
	decode(t, output(t, "path", save(t, "tree.json", treeGraph), "--tree", "--format=json"), &got)
	for _, want := range []row{
		{2, "b", false, 996, 0}, {5, "ns::solve", false, 400, 900}, {5, "qsort", true, 300, 100}, {5, "tiny", false, 3, 3},
	} {
		if len(got.Tree) != 13 || !slices.Contains(got.Tree, want) {
			t.Errorf("got %v, want 13 rows with %v", got.Tree, want)
		}
	}
}

func TestAWideTreeFitsTwoScreens(t *testing.T) {
	calls := []string{`{"function": "main"}`}
	var work, split []string
	for i := 1; i <= 100; i++ {
		calls = append(calls, fmt.Sprintf(`{"function": "f%d", "caller": 0}`, i))
		work = append(work, fmt.Sprintf(`"f%d": %d`, i, i))
		split = append(split, fmt.Sprintf(`{"call": %d, "time": 1}`, i))
	}
	work = append(work, `"main": 950`) // Of 6000, 71 of the others have 0.5%, and 41 have 1%.
	graph := fmt.Sprintf(`{"pathtune": 2, "calls": [%s], "tasks": [{"id": "x", "work": {%s}, "split": [%s]}]}`,
		strings.Join(calls, ", "), strings.Join(work, ", "), strings.Join(split, ", "))
	got := output(t, "path", save(t, "wide.json", graph), "--tree")
	if rows := regexp.MustCompile(`· f\d+`).FindAllString(got, -1); len(rows) != 41 || !strings.Contains(got, "59 calls with 1770") {
		t.Errorf("got:\n%s", got)
	}
}
