package accounting

import "github.com/pathtune/pathtune/internal/otf2"

// Wildcards is the property of an archive in which every receive from any source, and every probe that found a message,
// has the parameter otf2.Matching. Only there does its absence mean anything.
var Wildcards = otf2.Property{Name: propertyPrefix + "wildcards", Value: 1}
