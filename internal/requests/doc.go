// Package requests is about what a workflow's steps ask their engine for: cores, memory and named resources.
//
// An engine sets aside what a task asks for, whatever it then uses. So a step that asks for 36 GB and uses 6 holds others up,
// and asking for less shortens the run without any change to code.
//
// Settings are what an engine can be told: requests by step, the size of the host, and which steps go first. Apply returns
// the run under given settings, and Advise searches for the best. Both replay the run, so they agree.
package requests
