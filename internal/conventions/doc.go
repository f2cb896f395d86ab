// Package conventions has only tests. They read the module's source, and hold the rules that golangci-lint has no check for:
// the direction of imports, one statement a line, a comment that opens each package, and each warning's code in one place.
package conventions
