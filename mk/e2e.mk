.PHONY: e2e
e2e: ## Run the example providers on a real API server (E2E='-v ./datadog' picks tests)
	e2e/run $(E2E)
