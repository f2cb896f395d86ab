package naming

import (
	"fmt"
	"hash/crc32"
	"strings"
	"unicode/utf8"

	"github.com/pathtune/pathtune/internal/cxx"
	"github.com/pathtune/pathtune/taskgraph"
)

// MaxLength is the most characters that a short name has. It leaves a table room for its numbers.
const MaxLength = 60

// detail is a set of the parts of a name that are shown only to tell two functions apart.
type detail uint8

const (
	withModule detail = 1 << iota
	withParameters
	withArguments
	withSuffix
	withPlace
	// withTypeArguments keeps the template arguments of the types within the lists, and withWholeTypes their namespaces too.
	withTypeArguments
	withWholeTypes
)

// details has the sets that are tried, from the one that is easiest to read.
var details = []detail{
	0,
	withModule,
	withParameters,
	withArguments,
	withParameters | withTypeArguments,
	withArguments | withTypeArguments,
	withParameters | withWholeTypes,
	withArguments | withWholeTypes,
	withParameters | withArguments,
	withPlace,
	withSuffix,
	withModule | withSuffix,
	withParameters | withSuffix,
	withArguments | withSuffix,
	withArguments | withPlace,
	withPlace | withSuffix,
}

// Short returns the name of a function as its programmer knows it, in at most MaxLength characters. Another function may
// have the same; Names tells those of one run apart.
func Short(f taskgraph.Function) string {
	if f.Kind != taskgraph.Code {
		return f.Name
	}
	return parse(f).shortest(MaxLength)
}

// spell writes the symbol with some details, and with all its scopes.
func (s symbol) spell(shown detail) string {
	var names []string
	if shown&withModule != 0 && s.module != "" {
		names = append(names, s.module)
	}
	for _, scope := range s.scopes {
		names = append(names, spellScope(scope, shown))
	}
	name := strings.Join(names, "::")
	if shown&withSuffix != 0 {
		name += s.suffix
	}

	var notes []string
	if s.construct != "" {
		notes = append(notes, s.construct)
	}
	if s.line != "" && (s.construct != "" || shown&withPlace != 0) {
		notes = append(notes, s.place())
	}
	if notes == nil {
		return name
	}
	return strings.TrimPrefix(name+" ("+strings.Join(notes, ", ")+")", " ")
}

func (s symbol) place() string {
	if s.file == "" {
		return "line " + s.line
	}
	return s.file + ":" + s.line
}

func spellScope(s cxx.Scope, shown detail) string {
	arguments, parameters := "", ""
	if shown&withArguments != 0 {
		arguments = s.Arguments
	}
	if shown&withParameters != 0 {
		parameters = s.Parameters
	}
	arguments = simplified(arguments, shown)
	parameters = simplified(parameters, shown)
	if arguments != "" && strings.HasSuffix(s.Name, "<") {
		arguments = " " + arguments
	}
	return s.Name + arguments + parameters
}

// scopesKept are a method and its class, which say more than any detail does.
const scopesKept = 2

// spellWithin is spell without the outer scopes for which there is no room. The result may still be too long.
func (s symbol) spellWithin(room int, shown detail) string {
	name := s.spell(shown)
	for length(name) > room && len(s.scopes) > scopesKept {
		s.scopes = s.scopes[1:]
		name = s.spell(shown)
	}
	return name
}

// shortest spells the symbol without any detail, and makes it fit. It gives up namespaces, then the file, the class, and letters.
func (s symbol) shortest(room int) string {
	name := s.spellWithin(room, 0)
	if length(name) > room {
		s.file = ""
		name = s.spellWithin(room, 0)
	}
	if length(name) > room && len(s.scopes) > 1 {
		own := s
		own.scopes = s.scopes[len(s.scopes)-1:]
		if s.construct != "" || length(own.spell(0)) > room/2 { // a bare "run" would say less than the ends of its class
			name = own.spell(0)
		}
	}
	return withoutMiddle(name, room)
}

// cutMark is three dots, since few keyboards have an ellipsis.
const cutMark = "..."

// withoutMiddle cuts a name to a length.
func withoutMiddle(name string, room int) string {
	if length(name) <= room {
		return name
	}
	letters := []rune(name)
	head := (room - len(cutMark)) / 2
	tail := room - len(cutMark) - head
	return string(letters[:head]) + cutMark + string(letters[len(letters)-tail:])
}

// marked is the shortest spelling with a mark that tells it from others: "dot [float]".
func (s symbol) marked(mark string, room int) string {
	mark = " [" + mark + "]"
	return s.shortest(room-length(mark)) + mark
}

// segmentRoom is enough for the "#1234567" of a segment.
const segmentRoom = 8

// withChecksum is the spelling of last resort. It depends on the full name alone, so it holds in every run.
func (s symbol) withChecksum(fullName string) string {
	return s.marked(fmt.Sprintf("%08x", crc32.ChecksumIEEE([]byte(fullName))), MaxLength-segmentRoom)
}

func length(name string) int { return utf8.RuneCountInString(name) }
