package otf2

import (
	"encoding/json"

	"github.com/pathtune/pathtune/internal/source"
)

// description is what pathtune writes as a region's description, in JSON. OTF2 has no field for these facts.
type description struct {
	Version int `json:"pathtune"`
	source.Build
}

const descriptionVersion = 1

func describe(build source.Build) string {
	if build == (source.Build{}) {
		return ""
	}
	text, _ := json.Marshal(description{Version: descriptionVersion, Build: build}) // Texts and flags cannot fail.
	return string(text)
}

// buildIn finds nothing in another tracer's description, which is free text.
func buildIn(text string) source.Build {
	var described description
	if json.Unmarshal([]byte(text), &described) != nil || described.Version != descriptionVersion {
		return source.Build{}
	}
	return described.Build
}
