package relay

import (
	"crypto/sha256"
	_ "embed"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/pathtune/pathtune/internal/record"
)

//go:embed source/relay.c
var source string

// build returns the path of the relay, which it compiles once for each MPI. Many processes may do that at once.
func build(named string) (string, error) {
	launcher := "mpirun"
	if os.Getenv("HYDI_CONTROL_FD") != "" { // Hydra is MPICH's launcher.
		launcher = "mpirun.mpich"
	}
	compiler, err := record.FindCompiler(named, launcher)
	if err != nil {
		return "", err
	}
	cache, err := record.UsualCache()
	if err != nil {
		return "", fmt.Errorf("%w; name a folder with $PATHTUNE_CACHE", err)
	}

	settings, _ := exec.Command(compiler, "-show").Output() // They tell MPIs apart that have one path, as under modules.
	key := sha256.Sum256([]byte(compiler + string(settings) + source))
	path := filepath.Join(cache, fmt.Sprintf("relay-%x", key[:8]))
	if _, err := os.Stat(path); err == nil {
		return path, nil
	}
	return path, compile(compiler, path)
}

// compile puts the program in its place only once it is whole.
func compile(compiler, path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	folder, err := os.MkdirTemp(filepath.Dir(path), "compiling")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)

	program := filepath.Join(folder, "relay")
	if err := os.WriteFile(program+".c", []byte(source), 0o600); err != nil {
		return err
	}
	if said, err := exec.Command(compiler, "-std=gnu11", "-O2", program+".c", "-o", program).CombinedOutput(); err != nil {
		return fmt.Errorf("%s cannot compile the link to MPI (%w): %s", compiler, err, strings.TrimSpace(string(said)))
	}
	return os.Rename(program, path)
}
