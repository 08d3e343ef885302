# The library, the examples and the e2e tests are modules of their own.
EXAMPLES := $(patsubst %/go.mod,%,$(wildcard examples/*/go.mod))
TESTED   := . discovery $(EXAMPLES)
MODULES  := $(TESTED) e2e

# Linking takes most of a warm run, and far less without debug information.
STRIP := -ldflags='-s -w'

comma := ,

# each runs a command in some modules, and stops at the first that fails.
each = @set -e; for m in $(1); do echo "==> $$m"; (cd $$m && $(2)); done

.PHONY: help demo test generate generated lint vet reviewable fuzz test-newest

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z0-9-]+:.*## / { printf "  %-15s%s\n", $$1, $$2 }' $(MAKEFILE_LIST)

demo: ## Regenerate the Datadog example, print its plan and resolve an SLO's monitorIds
	cd examples/provider-datadog && go run $(STRIP) ./cmd/generator && go run $(STRIP) ./cmd/demo

# The resolvers' benchmarks run once each, since they check their results.
test: ## Run the tests that need only Go
	$(call each,$(TESTED),go test $(STRIP) ./...)
	go test $(STRIP) -run '^$$' -bench . -benchtime 1x ./tools/bench/resolvers

generate: ## Regenerate the examples
	$(call each,$(EXAMPLES),go run $(STRIP) ./cmd/generator)

generated: generate ## Fail if the examples' generated code is not as committed
	@git status --short -- examples
	@test -z "$$(git status --porcelain -- examples)" || { echo "That code is stale: commit what make generate wrote." >&2; exit 1; }

vet: ## Run go vet
	$(call each,$(MODULES),go vet -tags=adopt$(comma)corpus$(comma)install$(comma)packaged ./...)

lint: ## Run golangci-lint, and install it into .tools if need be
	hack/lint $(MODULES)

reviewable: generate lint test ## Generate, lint and test

fuzz: ## Fuzz the parsers (FUZZTIME=1m for each, FUZZ=Stream picks some)
	hack/fuzz '$(or $(FUZZTIME),1m)' '$(or $(FUZZ),.)'

test-newest: ## Run make test in a copy that has the newest crossplane-runtime (RUNTIME=v2.5.0 picks one)
	hack/test-newest '$(or $(RUNTIME),latest)' $(TESTED)

include mk/*.mk
