// Package ownership tells the user's own code from libraries, and charges a library's time to the function that called it.
//
// Nobody can start work from "_int_malloc". So a site in a library gets the Function of the nearest site above it that is
// the user's, and keeps what really ran as its Library. The tree keeps its shape, and charging can be undone or done anew.
//
//	main                      main
//	  assemble                  assemble
//	    malloc           ->       assemble (malloc)
//	      _int_malloc               assemble (_int_malloc)
//
// libraries.go has the rules, known.go the libraries that are known by name, and charge.go the change to the tree.
package ownership
