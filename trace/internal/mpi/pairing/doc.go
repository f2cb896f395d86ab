// Package pairing says which calls of a decoded run belong together: which send meets which receive, and which
// collective calls are one instance.
//
// MPI's rules decide that by order alone. Messages of one envelope never overtake each other, and all members of a
// communicator start its collectives in the same order. So the k-th of one rank meets the k-th of another, and clocks that
// disagree do no harm. Where records are lost, only those are paired whose k is still certain (gaps.go).
package pairing
