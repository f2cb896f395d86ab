// Command pathtune reads the trace of a parallel run and says which functions to speed up, by how much, for what gain.
// docs/commands.md is its manual.
//
// This package takes flags in and gives an exit status out, and decides nothing between. Each command is a function
// that declares its help and its flags, and binds the flags to the fields of a request of package pipeline:
//
//	var request pipeline.Balance
//	cmd := newCommand(&request, &cobra.Command{Use: "balance INPUT", ...})
//	addInput(cmd, &request.Input)
//
// The files commands_*.go have the commands, in the groups of the help. shared_flags.go has the flags that several
// commands take, flag_types.go the kinds of flag, and parse.go what reads their values.
package main
