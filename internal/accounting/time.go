// Package accounting holds what the recorder knows of a run beyond its events: how much of each thread's time was spent
// on a CPU, and what is missing from the record. Both travel in an archive as properties of its locations, so that the
// archive stays ordinary OTF2. A property's name never changes its meaning, and unknown names are passed over.
package accounting

import "github.com/pathtune/pathtune/internal/otf2"

const propertyPrefix = "pathtune::"

// Time divides up the life of a thread, in nanoseconds. The fields are those of struct usage in the recorder.
type Time struct {
	Wall uint64
	CPU  uint64
	// Code is the part of Wall in the program's own code, outside MPI, sleeps and waits for other threads.
	Code uint64
	// Queued is the part of Code in which the thread could have run, but had no core.
	Queued uint64
	// Blocked is the part of Code in which it waited in the kernel, as for a disk or a pipe.
	Blocked uint64
}

// Add adds the time of a further stretch.
func (t *Time) Add(more Time) {
	t.Wall += more.Wall
	t.CPU += more.CPU
	t.Code += more.Code
	t.Queued += more.Queued
	t.Blocked += more.Blocked
}

type timeField struct {
	name  string
	value *uint64
}

func (t *Time) fields() []timeField {
	return []timeField{
		{propertyPrefix + "wall_time", &t.Wall},
		{propertyPrefix + "cpu_time", &t.CPU},
		{propertyPrefix + "code_time", &t.Code},
		{propertyPrefix + "queued_time", &t.Queued},
		{propertyPrefix + "blocked_time", &t.Blocked},
	}
}

// Properties returns the time as properties of a location.
func (t Time) Properties(location uint64) []otf2.Property {
	var properties []otf2.Property
	for _, field := range t.fields() {
		properties = append(properties, otf2.Property{Location: location, Name: field.name, Value: *field.value})
	}
	return properties
}

// TimesIn returns the time of each location that has one.
func TimesIn(properties []otf2.Property) map[uint64]Time {
	times := map[uint64]Time{}
	for _, property := range properties {
		time := times[property.Location]
		for _, field := range time.fields() {
			if field.name == property.Name {
				*field.value = property.Value
				times[property.Location] = time
			}
		}
	}
	return times
}
