// Package accounting holds what the recorder knows of a run beyond its events: how much of each thread's time was spent
// on a CPU (Time), and what is missing from the record (Losses).
//
// Both travel in an archive as properties of its locations, so that the archive stays ordinary OTF2. A property's name never
// changes its meaning, and unknown names are passed over.
package accounting
