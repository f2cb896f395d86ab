package accounting

import (
	"slices"
	"strings"

	"github.com/pathtune/pathtune/internal/otf2"
)

// CallPaths is the property of an archive whose recorder has unwound stacks.
var CallPaths = otf2.Property{Name: propertyPrefix + "call_paths", Value: 1}

// LacksCallPaths reports whether an archive is pathtune's own, and its samples show only the running function.
func LacksCallPaths(archive *otf2.Archive) bool {
	// Before there was a property, paths had the frames of libc's start-up.
	isStartUp := func(region otf2.Region) bool { return strings.HasPrefix(region.Name, "__libc_start_main") }
	hasPaths := slices.Contains(archive.Properties, CallPaths) || slices.ContainsFunc(archive.Regions, isStartUp)
	return archive.Creator == otf2.OwnCreator && archive.IsSampled && !hasPaths
}
