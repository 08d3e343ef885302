.PHONY: e2e e2e-terraform corpus-install bench-e2e
e2e: ## Run the example providers on a real API server (E2E='-v ./datadog' picks tests)
	e2e/run $(E2E)

e2e-terraform: ## Run the tests of the CLI path on Terraform 1.5.7, in place of OpenTofu
	E2E_CLI=terraform e2e/run ./datadog ./github
	E2E_CLI=terraform e2e/run ./inprocess -run TestCLI
	E2E_CLI=terraform e2e/run ./shapes ./newprovider ./safety

bench-e2e: ## Measure wake-ups, and creation beside a tool that re-applies, on a real API server
	e2e/run ./overtime -run '^$$' -bench 'Chain|Dependents' -benchtime 3x
	e2e/run ./overtime -run '^$$' -bench Reapplied -benchtime 5x

corpus-install: ## Make a new provider of each corpus schema but aws, and install it (ENTRIES=aws, BUILD=true)
	e2e/run ./schemas -timeout=3h -v -run TestEveryResourceOfTheCorpusInstalls -entries='$(or $(ENTRIES),small)' -build=$(or $(BUILD),false)
