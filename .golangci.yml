version: "2"
run:
  timeout: 30m
  allow-parallel-runners: true
  build-tags: [adopt, corpus, install, packaged]
linters:
  default: standard
  enable:
    - bodyclose
    - errorlint
    - forbidigo
    - gocritic
    - lll
    - misspell
    - nilerr
    - unconvert
  settings:
    errcheck:
      exclude-functions:
        # Nothing useful can be done when a message to the terminal fails.
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
    forbidigo:
      analyze-types: true
      forbid:
        - pattern: ^testing\.(T|B|F|TB)\.Skip
          msg: a test that skips passes unseen; fail, or give it a build tag and a target
    gocritic:
      enabled-checks: [ruleguard]
      settings:
        ruleguard:
          rules: ${base-path}/hack/rules/rules.go
          failOn: all
    lll:
      line-length: 140
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
formatters:
  enable:
    - gofmt
