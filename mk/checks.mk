# The checks that need more than Go, or take minutes. With QUICK=1, as in .ci/run, each
# leaves out its slowest tests, and make prints which. `make sweep` runs them all.
CHECKS := race corpus test-install test-adopt e2e e2e-terraform e2e-package
.PHONY: sweep $(CHECKS)

empty :=
space := $(empty) $(empty)
leave-out = $(if $(QUICK),-skip '$(subst $(space),|,$(strip $(1)))')

sweep: ## Run the checks below in full, with the time of each
	@hack/timed $(CHECKS)

RACY := $(if $(QUICK),\
	./internal/live/access ./internal/live/persist ./internal/live/watch ./internal/plugin ./pkg/exact ./internal/generate,\
	./internal/connector/... ./internal/live/... ./internal/plugin/... ./internal/repo/... ./internal/generate/... ./pkg/exact/... ./pkg/resolve/... ./pkg/pipeline/...)
race: ## Run the run-time packages' and the generator's tests under the race detector
	go test $(STRIP) -race -timeout=30m $(strip $(RACY)) $(call leave-out,\
		TestRandomHistories TestOutputNeverDependsOnSpeed/crds=true TestDamagedCache TestNextRunMendsAKilledOne)

ENTRIES_OF_CORPUS = $(or $(ENTRIES),$(if $(QUICK),hcloud,small))
corpus: ## Plan the corpus, then generate, compile and install all but aws (ENTRIES=aws, BUILD=true)
	go test $(STRIP) -tags=corpus -timeout=2h -run TestTheCorpus ./tools/score ./internal/discover/query ./internal/project
	go test $(STRIP) -tags=corpus -timeout=2h -run TestTheCorpus ./cmd/typedref -count=1 -entries='$(ENTRIES_OF_CORPUS)'
	e2e/run ./schemas -tags=corpus -timeout=3h -run TestEveryResourceOfTheCorpus -entries='$(ENTRIES_OF_CORPUS)' -build=$(or $(BUILD),false)

test-install: ## Install and release the committed module, and upgrade to it from each release
	go test $(STRIP) -tags=install -count=1 -timeout=30m ./internal/testkit/installtest $(call leave-out,\
		TestTheInstalledCommand TestAVersionFrozen TestUpgradingACheckout TestATag)

test-adopt: ## Run typedref adopt on a small provider of each generation
	go test $(STRIP) -tags=adopt -count=1 -timeout=30m ./internal/adopt $(call leave-out,\
		TestUpjetV1 TestTodaysRuntime TestAFamily TestWhatIsLeft TestAVersionThatCannotBeHad \
		TestUpboundsUpjet TestIntegersBreaks TestAHandWrittenKind TestGoingOnWithoutAFork)

e2e: ## Run providers on a real API server (E2E='-v ./datadog' picks tests)
	e2e/run $(or $(E2E),./...) $(call leave-out,\
		TestAppend TestControls TestResolution TestExactValues TestFaults TestSources TestUpgrade$$ TestAnSLOFollows TestGitHub \
		TestCLI TestWithoutHooks TestFromASchemaToAReadyObject \
		TestEditsByDefault TestListsAndConfigMaps TestWithItsHookOff TestATargetKindThatCannotBeRead \
		TestFollowingAndDeletionOrder/(revoked|an_outage|an_upgrade|histories) \
		TestVault TestKubernetes TestTwoPublishedReleases TestLifeCycle/(kubernetes|vault) TestEveryShapeArrivesDirectly \
		TestSafety/upjet/(killed|down|upgraded) TestWhatPassesPlanInstalls/seed_1 TestStoredConfigsKeepTheirSettings)

e2e-package: ## Have the real Crossplane install a provider's package, and run the tutorial
	PACKAGED=1 e2e/run -tags=packaged $(or $(E2E),./crossplane ./tutorial -skip OfAThousand)

.PHONY: big-plugins
big-plugins: ## Have the aws, google and azurerm plugins validate each kind's example
	BIG='aws google azurerm' e2e/run ./examples -timeout=3h -plugins=aws,google,azurerm

e2e-terraform: ## Run the tests of the CLI path on Terraform 1.5.7, in place of OpenTofu
	E2E_CLI=terraform e2e/run ./github
ifndef QUICK
	E2E_CLI=terraform e2e/run ./inprocess -run TestCLI
	E2E_CLI=terraform e2e/run ./datadog ./differential ./shapes ./safety -skip 'TestEveryShapeArrivesDirectly|TestSafety/direct'
endif
