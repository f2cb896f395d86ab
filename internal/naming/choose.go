package naming

import (
	"slices"
	"strings"

	"github.com/pathtune/pathtune/internal/cxx"
)

// candidate is a function that needs a name.
type candidate struct {
	symbol
	fullName string
}

// choose gives each function a name. Those that need no detail go first, so that no other takes theirs.
func (n Names) choose(functions []candidate) {
	plainNames := make([]string, len(functions))
	rivals := map[string][]candidate{}
	for i, function := range functions {
		plainNames[i] = function.shortest(MaxLength)
		rivals[plainNames[i]] = append(rivals[plainNames[i]], function)
	}
	for _, name := range plainNames {
		if len(rivals[name]) == 1 && n.give(name, rivals[name][0]) {
			delete(rivals, name)
		}
	}
	for _, name := range plainNames {
		n.tellApart(rivals[name])
		delete(rivals, name)
	}
}

// tellApart names functions that would be called the same.
func (n Names) tellApart(rivals []candidate) {
	for _, shown := range details[1:] {
		if !slices.ContainsFunc(rivals, n.lacksName) {
			return
		}
		spellings := make([]string, len(rivals))
		uses := map[string]int{}
		for i, rival := range rivals {
			spellings[i] = rival.spellWithin(MaxLength, shown)
			uses[spellings[i]]++
		}
		for i, rival := range rivals {
			// Where a rival has a module or template arguments, the bare name would seem to stand for both.
			isBare := shown&withSuffix == 0 && spellings[i] == rival.shortest(MaxLength) && spellings[i] != rival.fullName
			if uses[spellings[i]] == 1 && !isBare {
				n.give(spellings[i], rival)
			}
		}
	}
	n.markApart(rivals)
}

// words are those of the full name, and of the function that holds a construct, that leave room for the name that they mark.
func (s symbol) words(fullName string) []string {
	if s.construct != "" {
		fullName = s.holderKey() + " " + fullName
	}
	words := strings.FieldsFunc(fullName, func(r rune) bool { return !strings.ContainsRune(cxx.WordCharacters, r) })
	return slices.DeleteFunc(words, func(word string) bool { return len(word) > MaxLength/2 })
}

// markApart names the rivals whose details are too long, by a word that is in no other's full name, or else by a checksum.
func (n Names) markApart(rivals []candidate) {
	words := make([][]string, len(rivals))
	uses := map[string]int{}
	for i, rival := range rivals {
		words[i] = rival.words(rival.fullName)
		for _, word := range slices.Compact(slices.Sorted(slices.Values(words[i]))) {
			uses[word]++
		}
	}
	for i, rival := range rivals {
		own := slices.IndexFunc(words[i], func(word string) bool { return uses[word] == 1 })
		if own >= 0 {
			n.give(rival.marked(words[i][own], MaxLength), rival)
		}
		for salted := rival.fullName; n.lacksName(rival); salted += "'" { // two checksums may be equal
			n.give(rival.withChecksum(salted), rival)
		}
	}
}

func (n Names) lacksName(function candidate) bool {
	_, hasName := n.short[function.fullName]
	return !hasName
}

// give names a function, unless it has a name already, or this one is taken or too long.
func (n Names) give(name string, function candidate) bool {
	owner, isTaken := n.ownerOf[name]
	if !n.lacksName(function) || isTaken && owner != function.fullName || length(name) > MaxLength {
		return false
	}
	n.ownerOf[name] = function.fullName
	n.short[function.fullName] = name
	return true
}
