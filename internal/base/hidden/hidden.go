// Package hidden lets a released type carry data that other packages of this module can reach, and other modules cannot.
//
// A released type has to stay defined in its public package, and an exported field or method would be released with it.
// So the type embeds a Part under an unexported name:
//
//	type Run struct{ source }
//	type source = hidden.Part[sourceData]
//
// Inside the module, hidden.Of(run) then returns the *sourceData.
package hidden

// Part holds the data. It is copied with the struct that embeds it.
type Part[T any] struct {
	data T
}

func (p *Part[T]) part() *T { return &p.data }

// Owner is a pointer to a struct that embeds a Part[T].
type Owner[T any] interface {
	part() *T
}

// Of returns the owner's data.
func Of[T any](owner Owner[T]) *T { return owner.part() }
