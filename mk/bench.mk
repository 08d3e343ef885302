BENCH = go run -ldflags='-s -w' ./tools/bench $(if $(RUNS),-runs $(RUNS))

.PHONY: bench
bench: ## Measure against the stock chain (ENTRIES=hcloud,aws RUNS=1 ONLY=generate,scaling,suggest,whole-aws,dashboard,resolvers)
	$(BENCH) $(if $(ENTRIES),-entries $(ENTRIES)) $(if $(ONLY),-only $(ONLY))

.PHONY: same-crds
same-crds: ## Check that with --keep-float64 the CRDs are the stock chain's (ENTRIES=...)
	$(BENCH) -only same-crds -entries $(or $(ENTRIES),hcloud$(comma)grafana)

.PHONY: stock-after
stock-after: ## Check that controller-gen, angryjet and upjet's resolver break nothing (ENTRIES=...)
	$(BENCH) -only stock-after -entries $(or $(ENTRIES),hcloud)

.PHONY: bench-e2e
bench-e2e: ## Measure wake-ups, and creation beside a tool that re-applies, on a real API server
	e2e/run ./overtime -run '^$$' -bench 'Chain|Dependents' -benchtime 3x
	e2e/run ./overtime -run '^$$' -bench Reapplied -benchtime 5x

.PHONY: bench-activation
bench-activation: ## Measure a provider of the whole azurerm plugin under Crossplane, with ten kinds active
	BIG=azurerm PACKAGED=1 e2e/run -tags=packaged -timeout=2h -v ./crossplane -run OfAThousand

.PHONY: bench-tutorial
bench-tutorial: ## Time the tutorial's commands with an empty build cache
	E2E_COLD=1 PACKAGED=1 e2e/run -tags=packaged -timeout=1h -v ./tutorial -run TestTheTutorial

.PHONY: bench-connectors
bench-connectors: ## Measure the ways to Terraform side by side (OBJECTS=100 is quicker)
	E2E_CLI=terraform e2e/run ./cost -timeout=3h -run '^$$' -bench . -benchtime 1x $(if $(OBJECTS),-objects $(OBJECTS))
	E2E_CLI=terraform e2e/run ./postgres -run '^$$' -bench Idle -benchtime 1x
