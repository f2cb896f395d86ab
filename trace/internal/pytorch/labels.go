package pytorch

import (
	"regexp"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/trace/internal/mpi/catalog"
)

// The names of communication begin with these: the call that issues it, and the backends' own spans.
const (
	issuePrefix = "c10d::"
	glooPrefix  = "gloo:"
	ncclPrefix  = "nccl:"
)

// label is what a category and a name together say of an event.
type label struct {
	name string
	kind labelKind
	// isBackward is set for an operator that the autograd engine runs.
	isBackward bool
	// communicates is set for a span within which NCCL's kernels are launched.
	communicates bool
	isCopy       bool
	direction    catalog.Direction
	isPageable   bool
	// function is set once all files are read. It stays nil for a step, and for what is on no timeline.
	function *catalog.Function
}

// labelKind goes from the outer to the inner, for the spans of a thread.
type labelKind uint8

const (
	stepLabel labelKind = iota
	frameLabel
	loaderLabel
	annotationLabel
	issueLabel
	operatorLabel
	callLabel

	glooLabel
	operationLabel
	collectiveLabel
	recordLabel
	droppedLabel
)

// labelTable has those of one file.
type labelTable struct {
	all []*label
	ids [categories]map[string]uint32 // by the name as it is written
}

func (t *labelTable) idOf(c category, written []byte) uint32 {
	id, isKnown := t.ids[c][string(written)]
	if isKnown {
		return id
	}
	if t.ids[c] == nil {
		t.ids[c] = map[string]uint32{}
	}
	id = uint32(len(t.all))
	t.ids[c][string(written)] = id

	name, _ := jsontext.AppendUnquote(nil, `"`+string(written)+`"`) // It replaces what is not UTF-8.
	t.all = append(t.all, newLabel(c, string(name)))
	return id
}

const enginePrefix = "autograd::engine::evaluate_function: "

var (
	// collectiveKernel also has those with which vLLM, TensorRT-LLM and symmetric memory go around NCCL.
	collectiveKernel = regexp.MustCompile(`(?i)all_?reduce|cross_device_reduce|multimem_|all_?gather_kernel|reduce_scatter_kernel`)
	oldOperator      = regexp.MustCompile(`::|Backward\d*$|^CopySlices$`)
	// libraryFrame is Python code that is surely not the user's. Its time goes to the frame that called it.
	libraryFrame = regexp.MustCompile(`^(<built-in|<frozen|<string>|(.*/)?(torch|triton|numpy|multiprocessing|concurrent)/` +
		`|(.*/)?(threading|contextlib|typing|functools|queue|runpy|abc|enum|inspect)\.py\()`)
)

func newLabel(c category, name string) *label {
	l := &label{name: name}
	if name == "" {
		l.name = "(unnamed)"
	}
	switch c {
	case recordCategory:
		l.kind = recordLabel
	case callCategory:
		l.kind = callLabel
	case kernelCategory:
		l.kind = operationLabel
		if kernel := catalog.NewGPUCode(name, graph.Kernel).Name; catalog.CollectiveKernel.MatchString(kernel) || isOwnCollective(kernel) {
			l.kind = collectiveLabel
		}
	case copyCategory:
		l.kind = operationLabel
		l.isCopy = true
		l.direction = catalog.DirectionOf(name)
		l.isPageable = strings.Contains(name, "Pageable")
	case pythonCategory:
		l.kind = frameLabel
		if libraryFrame.MatchString(name) {
			l.kind = droppedLabel
		}
	default:
		l.setKindOnHost(c)
	}
	return l
}

// isOwnCollective looks only at the kernel's own name, since that of a type in its template may mean anything.
func isOwnCollective(kernel string) bool {
	name := strings.ReplaceAll(kernel, "(anonymous namespace)", "")
	if end := strings.IndexAny(name, "<("); end >= 0 {
		name = name[:end]
	}
	return collectiveKernel.MatchString(name) && !strings.Contains(name, "triton")
}

// setKindOnHost goes by the name first, since the versions file the same spans under different categories.
func (l *label) setKindOnHost(c category) {
	l.name, l.isBackward = strings.CutPrefix(l.name, enginePrefix)
	l.communicates = strings.HasPrefix(l.name, ncclPrefix) || strings.HasPrefix(l.name, issuePrefix) || l.name == "record_param_comms"
	switch {
	case strings.HasPrefix(l.name, "ProfilerStep#"):
		l.kind = stepLabel
	case strings.HasPrefix(l.name, "enumerate(DataLoader)") || strings.HasPrefix(l.name, "enumerate(DataPipe)"):
		l.kind = loaderLabel
	case strings.HasPrefix(l.name, glooPrefix):
		l.kind = glooLabel
	case strings.HasPrefix(l.name, issuePrefix):
		l.kind = issueLabel
	case c == operatorCategory && !strings.HasPrefix(l.name, "Optimizer."), l.communicates:
		l.kind = operatorLabel
	case c == oldOperatorCategory && (l.isBackward || oldOperator.MatchString(l.name)):
		l.kind = operatorLabel
	default:
		l.kind = annotationLabel
	}
}

// markAsLaunch is for a call that has an operation.
func (l *label) markAsLaunch() {
	if !l.function.GPU.Kind.Launches() {
		l.function.GPU.Kind = catalog.Launch
		l.function.Role = graph.GPULaunch
	}
}
