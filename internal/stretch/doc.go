// Package stretch divides the run of some threads at the moments when none of them is in the middle of its work.
//
// Work can move between threads within a stretch, and not from one stretch to another. So the reader looks there for signs
// of work that is dealt in an unknown way, and package replay shares it out anew there.
package stretch
