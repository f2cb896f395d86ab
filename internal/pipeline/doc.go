// Package pipeline carries out pathtune's commands. It makes every choice that lies between the flags and the result.
//
// Each command has a Request, a struct that its flags fill in. A Call holds what all commands have: the inputs, the flags
// that were typed, and where to write. A request that looks at a run goes through these steps, each in a file of its own:
//
//  1. Check: refuse flags that contradict each other, and outputs that would change an input (outputs.go).
//     This comes first, so that no refusal waits for a long read.
//  2. Read the input (input.go), and give its tasks time models if there are any (time_models.go).
//  3. Place it on other processors, if a platform is given (platform.go).
//  4. Restrict it to a phase (input.go).
//  5. Advise, or whatever else the command asks of package advisor (advise.go, whatif.go and so on).
//  6. Report, through package report.
//
// Steps 3 to 5 may search, and have one time limit between them (time_limit.go).
//
// On the way, each step notes which flags it had a use for. One that no step used draws a warning (ignored_flags.go).
//
// An error is a wrong call, unless it is a *StatusError. The package knows nothing of how a command line is parsed, but
// its messages name flags, since those are what the user can change.
package pipeline
