//go:build packaged

package crossplane

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/typedref/typedref/e2e/rig"
	"github.com/typedref/typedref/internal/project"
	"github.com/typedref/typedref/internal/testkit/testmod"
)

// tenResources are what a small team might use of Azure. No object is made, so the plugin is never configured.
const tenResources = `azurerm_resource_group azurerm_virtual_network azurerm_subnet azurerm_network_security_group azurerm_public_ip
	azurerm_storage_account azurerm_key_vault azurerm_kubernetes_cluster azurerm_postgresql_flexible_server azurerm_dns_zone`

// inactiveKindsHeap, in bytes, lies between what such a kind of that plugin holds with its decoded schema and without.
const inactiveKindsHeap = 12_000

// TestTenKindsOfAThousand compares a provider of a whole plugin with one that has only the kinds that are active.
func TestTenKindsOfAThousand(t *testing.T) {
	both, inside := rig.Isolate(t, func() string {
		whole, config := newProvider(t, "whole", "azurerm"), t.TempDir()
		mergeControllers(t, whole)
		testmod.Write(t, config, project.ConfigFile, tenOf(t, whole))
		return whole + "\n" + newProvider(t, "ten", "azurerm", "--config", filepath.Join(config, project.ConfigFile))
	})
	if !inside {
		return
	}

	whole, ten, _ := strings.Cut(both, "\n")
	all, active := managedCRDs(t, whole), managedCRDs(t, ten)
	if len(active) != 10 || len(all) < 1000 {
		t.Fatalf("%d kinds are to be active, of %d", len(active), len(all))
	}

	var ofWhole, ofTen float64
	measured := t.Run("whole", func(t *testing.T) {
		w, p := startWith(t, whole, active)
		ofWhole = w.measure(t, p, active)

		// These show what a kind costs once it is active.
		others := slices.DeleteFunc(slices.Clone(all), func(name string) bool { return slices.Contains(active, name) })
		hundred := slices.Concat(active, others[:90])
		w.activate(t, hundred...)
		w.measure(t, p, hundred)
	}) && t.Run("ten", func(t *testing.T) {
		w, p := startWith(t, ten, active)
		ofTen = w.measure(t, p, active)
	})
	if each := (ofWhole - ofTen) / float64(len(all)-len(active)); measured && each > inactiveKindsHeap {
		t.Errorf("a kind that is not active holds %.0f bytes, so perhaps its decoded schema", each)
	}
}

// mergeControllers puts them all into one Go package. In a package each, as they are generated, this many take an hour to compile.
func mergeControllers(t *testing.T, dir string) {
	const controllers = "internal/controller/namespaced/"
	setup := testmod.Read(t, dir, controllers+"zz_setup.go")
	imports := regexp.MustCompile(`(?m)^\t(\w+) "example.com/[^/]+/(` + controllers + `.+)"\n`)
	clause, function := regexp.MustCompile(`(?m)^package \w+`), regexp.MustCompile(`\b(Setup\w*\()`)

	for _, match := range imports.FindAllStringSubmatch(setup, -1) {
		name, source := match[1], testmod.Read(t, dir, match[2]+"/zz_controller.go")
		source = function.ReplaceAllString(clause.ReplaceAllString(source, "package controller"), name+"_$1")
		testmod.Write(t, dir, controllers+name+"_controller.go", source)
	}
	setup = regexp.MustCompile(`(\w)\.(Setup\w*,)`).ReplaceAllString(imports.ReplaceAllString(setup, ""), "${1}_$2")
	testmod.Write(t, dir, controllers+"zz_setup.go", setup)
}

// tenOf returns a config that names them as a repository does.
func tenOf(t *testing.T, dir string) string {
	whole, err := project.ReadConfig(filepath.Join(dir, project.ConfigFile))
	rig.Must(t, err)
	config := fmt.Sprintf("prefix: %s\nmodule: example.com/provider-ten\nresources:\n", whole.Prefix)
	for name := range strings.FieldsSeq(tenResources) {
		config += fmt.Sprintf("  %s: {kind: %s, shortGroup: %q}\n", name, whole.Resources[name].Kind, *whole.Resources[name].ShortGroup)
	}
	return config
}

func managedCRDs(t *testing.T, dir string) (names []string) {
	files, err := filepath.Glob(filepath.Join(dir, "package", "crds", "*.yaml"))
	rig.Must(t, err)
	for _, file := range files {
		name := regexp.MustCompile(`(.*)_(.*)\.yaml`).ReplaceAllString(filepath.Base(file), "$2.$1")
		if !strings.Contains(name, "providerconfig") {
			names = append(names, name)
		}
	}
	return names
}

func startWith(t *testing.T, dir string, active []string) (*world, pod) {
	w := start(t)
	_, revision := w.install(t, dir, "v0.1.0", w.pushBase(t))
	// Crossplane stores a definition of each kind, which on a small machine outlasts the rig's patience.
	for deadline := time.Now().Add(10 * rig.Patience); ; time.Sleep(5 * time.Second) {
		err := rig.HasCondition(revision.Get(t), "RevisionHealthy", "True")
		if err == nil {
			break
		} else if time.Now().After(deadline) {
			t.Fatal(err, revision.Field(t, "status.conditions"))
		}
	}

	w.activate(t, active...)
	return w, w.runProvider(t, revision, active...)
}

func (w *world) measure(t *testing.T, p pod, active []string) (heap float64) {
	w.waitWatches(t, p, active...)

	// By then it has collected its garbage, since Go does so every two minutes, and has started any watch that it would.
	time.Sleep(2*time.Minute + 30*time.Second)
	for _, kind := range w.waitKinds(t, p, active...) {
		t.Errorf("the provider watches %s, which is not active", kind)
	}
	served, controllers := rig.Metrics(t, providerMetrics), 0
	for name := range served {
		if strings.HasPrefix(name, `controller_runtime_max_concurrent_reconciles{controller="managed/`) {
			controllers++
		}
	}
	if controllers != len(active) {
		t.Errorf("%d kinds have a controller", controllers)
	}
	heap, held := served["go_memstats_heap_alloc_bytes"], served["go_memstats_sys_bytes"]-served["go_memstats_heap_released_bytes"]
	t.Logf("%d kinds active: %.0f goroutines, %.0f MB of heap, %.0f MB held by Go, %.0f MB resident, %s of CPU", len(active),
		served["go_goroutines"], heap/1e6, held/1e6, served["process_resident_memory_bytes"]/1e6, p.CPU())
	return heap
}
