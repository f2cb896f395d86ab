package academic_test

import (
	"testing"

	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/internal/testenv/fuzzing"
	"github.com/pathtune/pathtune/trace"
)

func FuzzDOT(f *testing.F) {
	const scheduled = `digraph { "Number of processors"=2; node [Weight=1, Processor=0, Start=0];
		a -> {b c} [size=3]; b [alpha=0.1, Start=2] }`
	fuzzing.Format(f, trace.DOT, testenv.Fixture(f, "pipeline.dot"), scheduled)
}

func FuzzGXL(f *testing.F) {
	fuzzing.Format(f, trace.GXL, `<gxl><graph><attr name="TargetSystem"><string>Homogeneous-2</string></attr>
		<node id="a"><attr name="Weight"><int>2</int></attr></node>
		<node id="b"><attr name="Weight"><int>3</int></attr></node>
		<edge from="a" to="b"><attr name="Weight"><int>1</int></attr></edge></graph></gxl>`)
}

func FuzzSTG(f *testing.F) {
	fuzzing.Format(f, trace.STG, "2\n0 0 0\n1 4 1 0\n2 5 1 1\n3 0 1 2\n# end\n")
}

func FuzzDAGGEN(f *testing.F) {
	fuzzing.Format(f, trace.DAGGEN, `NODE_COUNT 5
NODE 0 1 ROOT 0 0
NODE 1 2 COMPUTATION 8 0.1
NODE 2 3 TRANSFER 4 0
NODE 3 4 COMPUTATION 2 0
NODE 4 - END 0 0
`)
}
