package symbols

import (
	"context"
	"encoding/hex"
	"errors"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"
)

// Debuginfod fetches debug files from the servers that a user has named. The zero value has none, and does nothing.
type Debuginfod struct {
	servers []string
	cache   string

	mutex    sync.Mutex
	timeLeft time.Duration
}

// downloadTime is for all files together, since a cluster's nodes often cannot reach a server that its login node can.
const downloadTime = 30 * time.Second

// DebuginfodFromEnvironment uses the variables and the cache of elfutils, as gdb and perf do.
func DebuginfodFromEnvironment() *Debuginfod {
	cache := os.Getenv("DEBUGINFOD_CACHE_PATH")
	if cache == "" {
		caches, err := os.UserCacheDir()
		if err != nil {
			return &Debuginfod{}
		}
		cache = filepath.Join(caches, "debuginfod_client")
	}
	return &Debuginfod{servers: strings.Fields(os.Getenv("DEBUGINFOD_URLS")), cache: cache, timeLeft: downloadTime}
}

// find returns the path of a build's debug file in the cache, or nothing.
func (d *Debuginfod) find(id []byte) string {
	if len(d.servers) == 0 || len(id) == 0 {
		return ""
	}
	d.mutex.Lock()
	defer d.mutex.Unlock()
	path := filepath.Join(d.cache, hex.EncodeToString(id), "debuginfo")
	if isDebugFile(path, id) {
		return path
	}

	deadline := time.Now().Add(d.timeLeft)
	defer func() { d.timeLeft = time.Until(deadline) }()
	ctx, cancel := context.WithDeadline(context.Background(), deadline)
	defer cancel()
	for _, server := range d.servers {
		if download(ctx, server, id, path) == nil {
			return path
		}
	}
	return ""
}

func isDebugFile(path string, id []byte) bool {
	file := openDebugFile(path, id)
	return file != nil && file.Close() == nil
}

func download(ctx context.Context, server string, id []byte, path string) error {
	address := strings.TrimSuffix(server, "/") + "/buildid/" + hex.EncodeToString(id) + "/debuginfo"
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return errors.New(response.Status)
	}
	return saveDebugFile(response.Body, id, path)
}

// saveDebugFile lets only a whole file of the right build into the cache, which other tools trust.
func saveDebugFile(content io.Reader, id []byte, path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	pending, err := os.CreateTemp(filepath.Dir(path), "pending")
	if err != nil {
		return err
	}
	defer os.Remove(pending.Name())

	_, err = io.Copy(pending, content)
	if err := errors.Join(err, pending.Close()); err != nil {
		return err
	}
	if !isDebugFile(pending.Name(), id) {
		return errors.New("the file is from another build")
	}
	return os.Rename(pending.Name(), path)
}
