package record

import (
	"bufio"
	"cmp"
	"debug/elf"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/pathtune/pathtune/internal/record/runtimes"
)

// programs is what a command line shows of the programs that it will run. What a script runs cannot be seen.
type programs struct {
	usesMPI    bool
	mpiLibrary string // as the program names it, or empty
	probes     probes
}

// probes says which runtimes a program looks for by weak references, though it is not linked to them.
// It would find the recorder's functions, and take them for the runtime's.
type probes struct {
	forMPI    bool
	forOpenMP bool
}

var (
	// starter matches the commands whose arguments name the program.
	starter = regexp.MustCompile(anyLauncher.String() + `|^(env|taskset|numactl|nice|nohup|time|timeout|stdbuf)$`)

	mpiLibrary   = regexp.MustCompile(`^libmpi(ch|_abi|_cray|_gnu\w*|_intel)?\.so`)
	mpiSymbol    = regexp.MustCompile(`^P?MPI_`)
	openMPSymbol = regexp.MustCompile(`^(GOMP_|omp_(set|unset|test)_\w*lock)`)
)

// examineCommand refuses a command whose program the recorder cannot get into, before any time is spent on running it.
func examineCommand(command []string) (programs, error) {
	var found programs
	seeksProgram := true // It is false among the program's own arguments.
	for i, word := range command {
		name := filepath.Base(word)
		switch {
		case word == ":": // This parts the programs of one MPI job.
			seeksProgram = starter.MatchString(filepath.Base(command[0]))
		case !seeksProgram:
		case starter.MatchString(name):
			found.usesMPI = found.usesMPI || mpiLauncher.MatchString(name)
		default:
			isProgram, err := found.examineWord(command, i)
			if err != nil {
				return found, err
			}
			seeksProgram = !isProgram
		}
	}
	return found, nil
}

// examineWord adds what one word of a command shows, and reports whether that is the program for certain.
func (found *programs) examineWord(command []string, index int) (isCertain bool, err error) {
	word := command[index]
	examined, isProgram := examineProgram(word, index > 0)
	if examined.mpiLibrary != "" {
		found.usesMPI = true
		found.mpiLibrary = examined.mpiLibrary
	}

	// A word after an option may be its value, and only by chance the name of a program.
	mayBeValue := index > 0 && strings.HasPrefix(command[index-1], "-") && !strings.Contains(word, "/")
	if !isProgram || mayBeValue {
		return false, nil
	}
	if examined.obstacle != "" && !startsAnother(command[index+1:]) {
		return true, fmt.Errorf("%s cannot be recorded: %s", word, examined.obstacle)
	}
	found.probes = examined.probes
	return true, nil
}

// startsAnother reports whether a program's arguments name a launcher or an MPI program. A static tool, as one that sets up
// an environment, may well start those with the recorder.
func startsAnother(arguments []string) bool {
	if end := slices.Index(arguments, ":"); end >= 0 {
		arguments = arguments[:end]
	}
	return slices.ContainsFunc(arguments, func(word string) bool {
		p, _ := examineProgram(word, true)
		return p.mpiLibrary != "" || anyLauncher.MatchString(filepath.Base(word))
	})
}

// program is what an executable's file shows.
type program struct {
	obstacle   string // why it cannot be recorded, or empty
	mpiLibrary string
	probes     probes
}

// examineProgram looks in the current folder too for an argument, as launchers do. A script is judged by its interpreter.
func examineProgram(word string, isArgument bool) (examined program, isProgram bool) {
	path, err := exec.LookPath(word)
	if err != nil && isArgument {
		path, err = exec.LookPath("./" + word)
	}
	if err != nil {
		return program{}, false
	}
	return examineExecutable(cmp.Or(interpreterOf(path), path)), true
}

func examineExecutable(path string) program {
	if raisesPrivileges(path) {
		const obstacle = "it is set-uid or set-gid, or has capabilities, so the loader would not preload the recorder; record a plain copy"
		return program{obstacle: obstacle}
	}
	file, err := elf.Open(path)
	if err != nil {
		return program{}
	}
	defer file.Close()

	examined := program{obstacle: obstacleIn(file)}
	libraries, _ := file.ImportedLibraries()
	if i := slices.IndexFunc(libraries, mpiLibrary.MatchString); i >= 0 {
		examined.mpiLibrary = libraries[i]
	}
	examined.probes = probes{
		forMPI:    examined.mpiLibrary == "" && refersWeaklyTo(file, mpiSymbol),
		forOpenMP: !slices.ContainsFunc(libraries, runtimes.IsOpenMP) && refersWeaklyTo(file, openMPSymbol),
	}
	return examined
}

func refersWeaklyTo(file *elf.File, names *regexp.Regexp) bool {
	all, _ := file.DynamicSymbols()
	return slices.ContainsFunc(all, func(s elf.Symbol) bool {
		return s.Section == elf.SHN_UNDEF && elf.ST_BIND(s.Info) == elf.STB_WEAK && names.MatchString(s.Name)
	})
}

func interpreterOf(path string) string {
	const longestLine = 256 // as the kernel has it
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	line, _ := bufio.NewReader(io.LimitReader(file, longestLine)).ReadString('\n')
	if command, isScript := strings.CutPrefix(line, "#!"); isScript {
		interpreter, _, _ := strings.Cut(strings.TrimSpace(command), " ")
		return interpreter
	}
	return ""
}

func raisesPrivileges(path string) bool {
	if info, err := os.Stat(path); err == nil && info.Mode()&(fs.ModeSetuid|fs.ModeSetgid) != 0 {
		return true
	}
	size, err := unix.Getxattr(path, "security.capability", nil)
	return err == nil && size > 0
}

func obstacleIn(file *elf.File) string {
	loader := loaderOf(file)
	sonames, _ := file.DynString(elf.DT_SONAME)
	switch {
	case loader == "" && len(sonames) == 0: // The loader itself has a name, and can be given a program to run.
		return "it is linked statically, so no library can be preloaded into it; link it without -static"
	case file.Class != elf.ELFCLASS64:
		return "it is a 32-bit program, and the recorder has 64 bits"
	case strings.Contains(loader, "musl"):
		return "it is built on musl, and the recorder needs glibc"
	case hasStaticMPI(file):
		return "its MPI is linked statically, so the recorder cannot get between the two; link it to the shared library"
	}
	return ""
}

// loaderOf returns the path of the dynamic loader that a program asks for, or nothing.
func loaderOf(file *elf.File) string {
	for _, segment := range file.Progs {
		if segment.Type == elf.PT_INTERP {
			path, _ := io.ReadAll(io.LimitReader(segment.Open(), unix.PathMax))
			return string(path)
		}
	}
	return ""
}

// hasStaticMPI looks for the profiling interface, which neither stubs nor a program's own wrappers define.
func hasStaticMPI(file *elf.File) bool {
	all, _ := file.Symbols()
	return slices.ContainsFunc(all, func(s elf.Symbol) bool { return s.Name == "PMPI_Comm_group" && s.Section != elf.SHN_UNDEF })
}
