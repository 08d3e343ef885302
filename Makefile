# The library, the examples and the e2e tests are modules of their own.
EXAMPLES := $(patsubst %/go.mod,%,$(wildcard examples/*/go.mod))
TESTED   := . discovery $(EXAMPLES)
MODULES  := $(TESTED) e2e

# Linking takes most of a warm run, and far less without debug information.
STRIP := -ldflags='-s -w'

# each runs a command in some modules, and stops at the first that fails.
each = @set -e; for m in $(1); do echo "==> $$m"; (cd $$m && $(2)); done

.PHONY: help demo test generate lint vet reviewable race api fuzz corpus test-install test-adopt test-newest

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z0-9-]+:.*## / { printf "  %-15s%s\n", $$1, $$2 }' $(MAKEFILE_LIST)

demo: ## Regenerate the Datadog example, print its plan and resolve an SLO's monitorIds
	cd examples/provider-datadog && go run $(STRIP) ./cmd/generator && go run $(STRIP) ./cmd/demo

test: ## Run the tests that need only Go
	$(call each,$(TESTED),go test $(STRIP) ./...)

generate: ## Regenerate the examples
	$(call each,$(EXAMPLES),go run $(STRIP) ./cmd/generator)

vet: ## Run go vet
	$(call each,$(MODULES),go vet ./...)

lint: ## Run golangci-lint, and install it into .tools if need be
	hack/lint $(MODULES)

reviewable: generate lint test ## Generate, lint and test

race: ## Run the generator's and the run-time packages' tests under the race detector
	go test $(STRIP) -race -timeout=30m ./internal/connector/... ./internal/generate/... ./internal/live/... ./internal/repo/... ./pkg/pipeline/... ./pkg/resolve/... ./pkg/exact/...

api: ## Check that the exported API is compatible with the last release
	go test $(STRIP) -count=1 -v -run TestTheReleasedAPI ./internal/testkit/released -apidiff='$(CURDIR)/hack/apidiff'

fuzz: ## Fuzz the parsers (FUZZTIME=1m for each, FUZZ=Stream picks some)
	hack/fuzz '$(or $(FUZZTIME),1m)' '$(or $(FUZZ),.)'

corpus: ## Generate and compile the corpus, all but aws (ENTRIES=aws)
	go test $(STRIP) -count=1 -timeout=2h -v -run TestTheCorpusCompiles ./cmd/typedref -compile='$(or $(ENTRIES),small)'

test-install: ## Install the committed module from a zip and from git, and use it
	go test $(STRIP) -count=1 -timeout=30m -v ./internal/testkit/installtest -install

test-adopt: ## Run typedref adopt on a small provider of each generation
	go test $(STRIP) -count=1 -timeout=30m -v ./internal/adopt -adopt

test-newest: ## Run make test in a copy that has the newest crossplane-runtime (RUNTIME=v2.5.0 picks one)
	hack/test-newest '$(or $(RUNTIME),latest)' $(TESTED)

include mk/*.mk
