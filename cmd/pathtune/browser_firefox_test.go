package main

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/pathtune/pathtune/internal/testenv"
)

// firefox speaks Marionette, which needs no further program: a message is its length, a colon, and JSON.
// Its commands are those of WebDriver.
type firefox struct {
	t          *testing.T
	connection net.Conn
	replies    *bufio.Reader
}

// object is one of JSON.
type object = map[string]any

// With port 0, Firefox takes a free one and writes that into its profile. The style sheet lets its window be as narrow as a phone.
var firefoxProfile = map[string]string{
	"user.js": `user_pref("marionette.port", 0);
		user_pref("toolkit.legacyUserProfileCustomizations.stylesheets", true);
		user_pref("general.smoothScroll", false);`,
	"chrome/userChrome.css": `:root { min-width: 0 !important; } #navigator-toolbox { display: none !important; }`,
}

func startFirefox(t *testing.T) *firefox {
	f := &firefox{t: t}
	profile := t.TempDir()
	f.check(os.Mkdir(filepath.Join(profile, "chrome"), 0o700))
	for name, content := range firefoxProfile {
		f.check(os.WriteFile(filepath.Join(profile, name), []byte(content), 0o600))
	}
	program := exec.Command(testenv.Program(t, "firefox-esr"), "--headless", "--marionette", "--no-remote", "--profile", profile)
	f.check(program.Start())
	t.Cleanup(func() {
		_ = program.Process.Signal(os.Interrupt)
		_ = program.Wait()
	})

	var port []byte
	for start := time.Now(); len(port) == 0 && time.Since(start) < time.Minute; time.Sleep(50 * time.Millisecond) {
		port, _ = os.ReadFile(filepath.Join(profile, "MarionetteActivePort"))
	}
	var err error
	f.connection, err = net.Dial("tcp", "127.0.0.1:"+strings.TrimSpace(string(port)))
	f.check(err)
	t.Cleanup(func() { f.connection.Close() })
	f.replies = bufio.NewReader(f.connection)
	f.receive() // a greeting
	f.call("NewSession", object{})
	return f
}

func (f *firefox) check(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f *firefox) receive() []byte {
	var length int
	_, err := fmt.Fscanf(f.replies, "%d:", &length)
	f.check(err)
	message := make([]byte, length)
	_, err = io.ReadFull(f.replies, message)
	f.check(err)
	return message
}

// call returns the value in the reply, which is a list of its kind, its number, an error and a result.
func (f *firefox) call(command string, parameters object) json.RawMessage {
	message, err := json.Marshal([]any{0, 1, "WebDriver:" + command, parameters})
	f.check(err)
	_, err = fmt.Fprintf(f.connection, "%d:%s", len(message), message)
	f.check(err)

	var reply [4]json.RawMessage
	f.check(json.Unmarshal(f.receive(), &reply))
	if string(reply[2]) != "null" {
		f.t.Fatalf("%s: %s", command, reply[2])
	}
	var result struct{ Value json.RawMessage }
	f.check(json.Unmarshal(reply[3], &result))
	return result.Value
}

func (f *firefox) load(url string) { f.call("Navigate", object{"url": url}) }

func (f *firefox) evaluate(script string) []byte {
	return f.call("ExecuteScript", object{"script": "return " + script, "args": []any{}})
}

func (f *firefox) resize(width, height int) {
	f.call("SetWindowRect", object{"width": width, "height": height})
	if got := string(f.evaluate("innerWidth")); got != fmt.Sprint(width) {
		f.t.Fatalf("the window is %s pixels wide, and not %d", got, width)
	}
}

func (f *firefox) perform(sources ...object) { f.call("PerformActions", object{"actions": sources}) }

func (f *firefox) press(keys ...string) {
	codes := map[string]string{arrowLeft: "\ue012", arrowUp: "\ue013", arrowRight: "\ue014", arrowDown: "\ue015"}
	for _, key := range keys {
		code := cmp.Or(codes[key], key)
		actions := []object{{"type": "keyDown", "value": code}, {"type": "keyUp", "value": code}}
		f.perform(object{"type": "key", "id": "keys", "actions": actions})
	}
}

func moveTo(at point) object {
	return object{"type": "pointerMove", "x": math.Round(at.X), "y": math.Round(at.Y)}
}

func pointerSource(kind string, number int, actions ...object) object {
	return object{"type": "pointer", "id": fmt.Sprint(kind, number), "parameters": object{"pointerType": kind}, "actions": actions}
}

func (s stroke) actions() []object {
	return []object{moveTo(s.from), {"type": "pointerDown", "button": 0}, moveTo(s.to), {"type": "pointerUp", "button": 0}}
}

func (f *firefox) point(at point) { f.perform(pointerSource("mouse", 0, moveTo(at))) }

func (f *firefox) drag(from, to point) {
	f.perform(pointerSource("mouse", 0, stroke{from, to}.actions()...))
}

func (f *firefox) turnWheel(at point, pixels float64) {
	scroll := object{"type": "scroll", "x": math.Round(at.X), "y": math.Round(at.Y), "deltaX": 0, "deltaY": pixels}
	f.perform(object{"type": "wheel", "id": "wheel", "actions": []object{scroll}})
}

func (f *firefox) touch(strokes ...stroke) {
	var fingers []object
	for i, s := range strokes {
		fingers = append(fingers, pointerSource("touch", i, s.actions()...))
	}
	f.perform(fingers...)
}

func (f *firefox) print() (pdf []byte) {
	f.check(json.Unmarshal(f.call("Print", object{}), &pdf))
	return pdf
}
