package symbols

import (
	"encoding/hex"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/internal/testenv"
)

func TestLengthsOfVectorInstructions(t *testing.T) {
	for name, bytes := range map[string]string{ // as objdump divides them
		"vzeroupper":                      "c5f877",
		"endbr64":                         "f30f1efa",
		"vfmadd231pd (%rsi,%rax,8)":       "c4e2f5b804c6",
		"vcmpltpd 0x10(%rip)":             "c5fdc2051000000001",
		"vextractf64x4":                   "62f3fd481bc101",
		"vgatherqpd 0x100(,%zmm1,8){%k1}": "62f2fd499304cd00010000",
		"vmovupd 0x40(%rsp)":              "62f1fd4810442401",
	} {
		code, _ := hex.DecodeString(bytes + "c3")
		if got := decodeX86(code, 0); len(got) != 2 || got[0].length != len(bytes)/2 || got[1].kind != stop {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestLoopsOnARM64(t *testing.T) {
	object := openELF(t, compile(t, "clang --target=aarch64-linux-gnu -march=armv8-a+sve -O1 -c nest.c"))
	cycles := cyclesOf(blocksOf(decodeARM64(sectionOf(object, ".text"), 0x1000)))
	slices.SortFunc(cycles, func(a, b cycle) int { return len(b.blocks) - len(a.blocks) })
	if len(cycles) != 2 || !cycles[0].encloses(cycles[1]) || !cycles[0].isNatural || !cycles[1].isNatural {
		t.Errorf("got %+v, want one loop in another", cycles)
	}
}

func TestTheSlotOfAStubOnARM64(t *testing.T) {
	// adrp x16, 0x20000; ldr x17, [x16, #24]; add x16, x16, #24; br x17
	code, _ := hex.DecodeString("10010090" + "110e40f9" + "10620091" + "20021fd6")
	if jump := decodeARM64(code, 0x640)[3]; jump.kind != indirectJump || jump.slot != 0x20018 {
		t.Errorf("got %+v", jump)
	}
}

func FuzzControlFlow(f *testing.F) {
	f.Add([]byte("\x90\x74\x02\xff\xe0\x75\xf9\xc3"))
	f.Fuzz(func(t *testing.T, code []byte) {
		for _, set := range instructionSets {
			for _, found := range cyclesOf(blocksOf(set.decode(code, 0x1000))) {
				if !found.blocks[found.latch] || !slices.Contains(found.latch.successors, found.header) {
					t.Errorf("%+v is no cycle", found)
				}
			}
		}
	})
}

// FuzzDamagedFile overwrites some of a program.
func FuzzDamagedFile(f *testing.F) {
	sound, err := os.ReadFile(compile(f, "gcc -O2 -g -shared -fPIC -fopenmp loops.c regions.c"))
	if err != nil {
		f.Fatal(err)
	}
	f.Add(uint(len(sound)/2), []byte(strings.Repeat("\xff", 64)))
	f.Fuzz(func(t *testing.T, offset uint, damage []byte) {
		damaged := slices.Clone(sound)
		copy(damaged[offset%uint(len(sound)):], damage)
		path := filepath.Join(t.TempDir(), "damaged")
		testenv.Overwrite(t, path, damaged)
		table, err := Open(path, &Debuginfod{})
		if err != nil {
			return
		}
		for address := uint64(0x1000); address < 0x1800; address += 7 {
			table.ImportCalledBefore(address)
			if frames := table.At(address); len(frames) == 0 || frames[0].Name == "" {
				t.Fatalf("%#x has no name", address)
			}
		}
	})
}
