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
		{name: propertyPrefix + "wall_time", value: &t.Wall},
		{name: propertyPrefix + "cpu_time", value: &t.CPU},
		{name: propertyPrefix + "code_time", value: &t.Code},
		{name: propertyPrefix + "queued_time", value: &t.Queued},
		{name: propertyPrefix + "blocked_time", value: &t.Blocked},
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
