version: "2"
linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - errorlint
    - forbidigo
    - gocritic
    - lll
    - misspell
    - nilerr
    - nolintlint
    - predeclared
    - revive
    - unconvert
    - unparam
    - usetesting
  settings:
    lll:
      line-length: 140
      tab-width: 4
    forbidigo:
      analyze-types: true
      forbid:
        - pattern: ^trace\.Run\.(Workflow|Farms)$
          msg: ask the run's replay.Model what you need to know, and not what kind of run it is
        - pattern: \.Skip(f|Now)?$
          msg: call testenv.Absent, which fails in CI where it would skip; a fuzz target just returns
    errcheck:
      # A bufio.Writer keeps its first fault for Flush.
      exclude-functions: [(*bufio.Writer).Write, (*bufio.Writer).WriteString]
    misspell:
      locale: ""
      ignore-rules: [sufferage] # the name of a heuristic
  exclusions:
    presets: [std-error-handling]
    rules:
      - path: ^(internal/replay|trace)/|_test\.go$
        linters: [forbidigo]
        text: replay\.Model
      - path: ^internal/testenv/
        linters: [forbidigo]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
