package pipeline

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/internal/bench/synth"
	"github.com/pathtune/pathtune/internal/testenv"
)

// madeUpInput writes an input of about so many tasks, and returns its path.
type madeUpInput func(t *testing.T, tasks int) string

func saveTable(t *testing.T, header string, tasks int, row func(task int, duration float64) string) string {
	random := rand.New(rand.NewPCG(1, 1))
	lines := []string{header}
	for task := range tasks {
		lines = append(lines, row(task, 1+9*random.Float64()))
	}
	return testenv.Save(t, "tasks.csv", strings.Join(lines, "\n")+"\n")
}

// wideTable has independent tasks of one to three cores, which ask for more memory than they use.
func wideTable(t *testing.T, tasks int) string {
	return saveTable(t, "id,type,duration,cores,memory,peak_memory", tasks, func(task int, duration float64) string {
		return fmt.Sprintf("t%d,step%d,%f,%d,4GB,1GB", task, task%20, duration, 1+task%3)
	})
}

// plainTable has independent tasks of one core.
func plainTable(t *testing.T, tasks int) string {
	return saveTable(t, "id,type,duration", tasks, func(task int, duration float64) string {
		return fmt.Sprintf("t%d,step%d,%f", task, task%20, duration)
	})
}

// deepTable is a chain, in which each task has a type of its own.
func deepTable(t *testing.T, tasks int) string {
	return saveTable(t, "id,type,duration,depends_on", tasks, func(task int, duration float64) string {
		return fmt.Sprintf("t%d,step%d,%f,%s", task, task, duration, idOrNone(task-1))
	})
}

// tiedTable has eight chains of equal tasks.
func tiedTable(t *testing.T, tasks int) string {
	return saveTable(t, "id,type,duration,depends_on", tasks, func(task int, _ float64) string {
		return fmt.Sprintf("t%d,step%d,5,%s", task, task%7, idOrNone(task-8))
	})
}

func idOrNone(task int) string {
	if task < 0 {
		return ""
	}
	return fmt.Sprintf("t%d", task)
}

// filesGraph has independent tasks, to which a master sends one of ten files.
func filesGraph(t *testing.T, tasks int) string {
	var files, jobs []string
	for file := range 10 {
		files = append(files, fmt.Sprintf(`"f%d": %d`, file, 1+file))
	}
	for task := range tasks {
		jobs = append(jobs, fmt.Sprintf(`{"id": "t%d", "duration": %d, "inputs": ["f%d"]}`, task, 1+task%7, task%10))
	}
	text := fmt.Sprintf(`{"pathtune": 1, "files": {%s}, "tasks": [%s]}`, strings.Join(files, ","), strings.Join(jobs, ","))
	return testenv.Save(t, "files.json", text)
}

func mpiTrace(t *testing.T, tasks int) string {
	program := synth.MPI{Ranks: 16, Roles: 4, Functions: 20, Barrier: 10, Jitter: 0.1, Seed: 1}
	request := &GenerateMPI{Program: program, Tasks: tasks, Path: filepath.Join(t.TempDir(), "trace")}
	if _, err := runRequest(t, request, &Call{}); err != nil {
		t.Fatal(err)
	}
	return request.Path
}
