package academic

import (
	"iter"
	"strings"

	"github.com/pathtune/pathtune/internal/base/textfile"
)

// wordsByLine yields the number and the words of each line. It leaves out comments, and lines that have nothing else.
func wordsByLine(text []byte, commentMark string) iter.Seq2[int, []string] {
	return func(yield func(int, []string) bool) {
		for i, line := range strings.Split(textfile.WithLF(text), "\n") {
			beforeComment, _, _ := strings.Cut(line, commentMark)
			words := strings.Fields(beforeComment)
			if len(words) > 0 && !yield(i+1, words) {
				return
			}
		}
	}
}
