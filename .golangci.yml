version: "2"
linters:
  default: standard
  enable: [bodyclose, copyloopvar, errorlint, gocritic, misspell, nilerr, nolintlint, predeclared, revive, unconvert, unparam, usetesting]
  settings:
    errcheck:
      # A bufio.Writer keeps its first fault for Flush.
      exclude-functions: [(*bufio.Writer).Write, (*bufio.Writer).WriteString]
    misspell:
      locale: ""
      ignore-rules: [sufferage] # the name of a heuristic
  exclusions:
    presets: [std-error-handling]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
