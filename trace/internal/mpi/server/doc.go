// Package server lets a rank take its messages in the order in which they arrive, where the record shows that it does.
//
// A server is a crew of one. Serving a request is a job, which is ready when its message has been sent:
//
//		| own code | Recv | serve | Send | Recv | serve | Send | own code |
//		           |------- job --------|------- job ----|
//
//	 1. The decoder has found the receives that had a choice. Those that one call completes are parted here (requests.go).
//	 2. A job lasts up to the next such receive. Whatever involves another rank on the way ends a round, and no job
//	    changes places with one of another round (rounds.go). A rank that only helps to serve ends none (helpers.go).
//	 3. The rounds that matter go into the plan, with the work that the server does between polls (server.go, late.go).
//
// The clients keep their own work. Package farm is for those that get it from the server.
package server
