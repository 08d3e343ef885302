name: CI
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        # Those of .ci/run, but for the corpus, which is not in the repository.
        target: [test, vet, lint, generated, race, test-install, test-adopt, e2e, e2e-terraform]
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # Tests upgrade from earlier releases.
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
          cache-dependency-path: "**/go.sum"
      - uses: mamba-org/setup-micromamba@v2
      - run: make ${{ matrix.target }}
        env:
          QUICK: "1"
