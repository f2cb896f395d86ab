package textfile

import (
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func readTasks(text string) (*Table, error) { return ReadTable("t", strings.NewReader(text), "task") }

func TestATableWithEveryBlemish(t *testing.T) {
	table, err := readTasks("A title\r\nTask;Wall time (ms)\r\n---;---\r\n# a comment\r\n\"a;b\"; 2 \r\ntask;wall_time\r\n5\" disk\r\n")
	if err != nil {
		t.Fatal(err)
	}
	want := []Row{{Line: 5, Cells: []string{"a;b", "2"}}, {Line: 7, Cells: []string{`5" disk`, ""}}}
	if !reflect.DeepEqual(table.Rows, want) {
		t.Errorf("got %+v, want %+v", table.Rows, want)
	}
	if unit, err := table.Unit("wall_time", 1); unit != 0.001 || err != nil {
		t.Errorf("the unit is %v (%v)", unit, err)
	}
}

func TestFaultyTables(t *testing.T) {
	for text, want := range map[string]string{
		"a,b\n":          "t:1: no header line with the columns task",
		"task,task\n":    "t:1: the column task comes twice",
		"task\na\nb,c\n": "t:3: the row has more cells",
		"task\n\"a\n":    "t:2: ",
	} {
		_, err := readTasks(text)
		wantError(t, err, want)
	}
}

func TestOtherCellsSettleWhatAMarkMeans(t *testing.T) {
	const refused = 0
	for _, c := range []struct {
		other, text string
		want        float64
	}{
		{"1,5", "1,250", 1.25},
		{"1.5", "1.250", 1.25},
		{"1,000,000", "1,250", 1250},
		{"1,000,000", "1.250", 1.25},
		{"1.000,5", "1.250", 1250},
		{"7", "1.250", 1.25},
		{"7", "1'250.5", 1250.5},
		{"7", "1,250", refused},
		{"1,5", "1.250", refused},
	} {
		table, err := readTasks("task\ttime\na\t" + c.other)
		if err != nil {
			t.Fatal(err)
		}
		got, err := table.Numbers("time").Parse(c.text)
		if got != c.want || (err != nil) != (c.want == refused) {
			t.Errorf("%s beside %s gives %v and %v, want %v", c.text, c.other, got, err, c.want)
		}
	}
}

func TestSpans(t *testing.T) {
	const unit = 60
	for text, want := range map[string]float64{
		"1e1": 600, "1h 2m 3.5s": 3723.5, "01:02:03": 3723, "2-00:00:01": 172801, "1 day, 0:00:01.5": 86401.5,
	} {
		if got, err := (Numbers{}).Span(text, unit); err != nil || got != want {
			t.Errorf("%s gives %v and %v, want %v", text, got, err, want)
		}
	}
	for text, want := range map[string]string{"1:30": "could be hours and minutes", "3 fortnights": "not a length of time"} {
		_, err := Numbers{}.Span(text, unit)
		wantError(t, err, want)
	}
}

func TestMoments(t *testing.T) {
	for _, texts := range [][]string{
		{"2024-01-31 23:59:30", "", "2024-02-01T01:00:30+01:00"},
		{"31/01/2024 23:59:30", "", "01/02/2024 00:00:30"},
		{"1/31/24 11:59:30 pm", "", "2/1/24 12:00:30 AM"},
		{"10:00:00", "", "10:01:00"},
	} {
		if got, err := Moments(texts); err != nil || !slices.Equal(got, []float64{0, 0, 60}) {
			t.Errorf("%q gives %v and %v", texts, got, err)
		}
	}

	for want, texts := range map[string][]string{
		"could come first": {"01/02/2024 10:00:00", "02/02/2024 10:00:00"},
		"add the dates":    {"23:59:00", "00:01:00"},
		"like the others":  {"2024-02-01 10:00:00", "10:00:01"},
	} {
		_, err := Moments(texts)
		if err == nil || err.Index != 1 || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q at the second", texts, err, want)
		}
	}
}

func FuzzTable(f *testing.F) {
	f.Add("task;time (s)\n1.234,5;x\n1h 2m\n2024-02-01 10:00:00\n")
	f.Fuzz(func(t *testing.T, text string) {
		table, err := readTasks(text)
		if err != nil {
			return
		}
		numbers := table.Numbers("task")
		for _, row := range table.Rows {
			if len(row.Cells) != len(table.Columns) {
				t.Fatalf("%q is a row under %q", row.Cells, table.Columns)
			}
			if span, _ := numbers.Span(table.Cell(row, "task"), 1); math.IsNaN(span) {
				t.Errorf("%q has a span that is no number", row.Cells)
			}
			if seconds, err := Moments(row.Cells); err == nil && len(seconds) != len(row.Cells) {
				t.Errorf("%q gives %v", row.Cells, seconds)
			}
		}
	})
}
