version: 2
project_name: typedref

# Built from the published module, typedref knows its own version, and new and adopt need no --replace.
gomod:
  proxy: true

builds:
  - main: ./cmd/typedref
    env: [CGO_ENABLED=0]
    flags: [-trimpath]
    ldflags: [-s -w]
    goos: [linux, darwin]
    goarch: [amd64, arm64]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    files: [LICENSE, README.md, CHANGELOG.md]

changelog:
  disable: true

release:
  github: {owner: typedref, name: typedref}
  draft: true
  prerelease: auto
