package project

import (
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/pkg/errors"
	"golang.org/x/mod/module"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/typedref/typedref/internal/definition"
	"github.com/typedref/typedref/internal/text/spell"
	"github.com/typedref/typedref/internal/text/textio"
)

const (
	maxConfigBytes = 8 << 20
	// maxConfigKeys bounds one mapping: the YAML library's check for duplicate
	// keys is quadratic.
	maxConfigKeys  = 20_000
	maxConfigDepth = 32
)

// Config is typedref.yaml, and Resource one of its resources.
type (
	Config   = definition.Config
	Resource = definition.Resource
)

// ReadConfig reads typedref.yaml and fills in its defaults.
func ReadConfig(path string) (Config, error) {
	c, _, err := ReadConfigText(path)
	return c, err
}

// ReadConfigText returns the text too.
func ReadConfigText(path string) (Config, []byte, error) {
	return readConfig(path, parseConfig)
}

// ReadStart is ReadConfigText for the config that a new provider starts from, which is yet to get its plugin.
func ReadStart(path string) (Config, []byte, error) {
	return readConfig(path, parseStart)
}

func readConfig(path string, parse func([]byte) (Config, []string)) (Config, []byte, error) {
	text, err := textio.ReadFile(path, maxConfigBytes)
	if err != nil {
		return Config{}, nil, errors.Wrap(err, "cannot read the config")
	}
	c, problems := parse(text)
	if len(problems) > 0 {
		return Config{}, nil, errors.New(path + ": " + strings.Join(problems, "\n"+path+": "))
	}
	return c, text, nil
}

// ParseConfig is ReadConfig for text.
func ParseConfig(text []byte) (Config, error) {
	return asError(parseConfig(text))
}

// ParseStart is ReadStart for text.
func ParseStart(text []byte) (Config, error) {
	return asError(parseStart(text))
}

func asError(c Config, problems []string) (Config, error) {
	if len(problems) > 0 {
		return Config{}, errors.New(strings.Join(problems, "\n"))
	}
	return c, nil
}

func parseConfig(text []byte) (Config, []string) {
	c, problems := parseStart(text)
	if c.Plugin == nil {
		for _, key := range wholeProvidersKeys(c) {
			problems = append(problems,
				key+" needs a provider that runs from this file, as one from typedref new does: add the key plugin, or remove it")
		}
	}
	return c, problems
}

func parseStart(text []byte) (Config, []string) {
	root, err := onlyDocument(text)
	if err != nil {
		return Config{}, []string{explainSyntax(err, text)}
	}
	if problems := checkNode(root, reflect.TypeFor[Config]()); len(problems) > 0 {
		return Config{}, problems
	}
	c, err := definition.Decode(root)
	if err != nil {
		return Config{}, []string{strings.TrimPrefix(err.Error(), "yaml: ")}
	}
	return c, checkConfig(c)
}

var (
	pluginSource  = regexp.MustCompile(`^([\w.:-]+/)?[\w-]+/[\w-]+$`)
	pluginVersion = regexp.MustCompile(`^([0-9]+\.[0-9]+\.[0-9]+([-+][\w.+-]+)?)?$`)
)

// CheckScope refuses a word that scopes cannot list.
func CheckScope(scope string) error {
	known := []string{definition.ScopeCluster, definition.ScopeNamespaced}
	if slices.Contains(known, scope) {
		return nil
	}
	return errors.Errorf("unknown scope %q: %s", scope, spell.Hint(scope, known, "use cluster or namespaced"))
}

func isDomain(group string) bool {
	return len(validation.IsDNS1123Subdomain(group)) == 0 && strings.Contains(group, ".")
}

func checkConfig(c Config) []string {
	var problems []string
	add := func(format string, args ...any) { problems = append(problems, fmt.Sprintf(format, args...)) }
	if !regexp.MustCompile(`^[a-z][a-z0-9-]*$`).MatchString(c.Prefix) {
		add("prefix is %q: set it to the lower-case word that starts the resources' names, such as hcloud", c.Prefix)
	}
	if module.CheckImportPath(c.Module) != nil {
		add("module is %q: set it to the provider's Go module path, such as example.com/provider-hcloud", c.Module)
	}
	if c.RootGroup != "" && !isDomain(c.RootGroup) {
		add("rootGroup is %q: set it to a lower-case domain name, such as hcloud.crossplane.io", c.RootGroup)
	}
	if c.NamespacedGroup != "" && !isDomain(c.NamespacedGroup) {
		add("namespacedGroup is %q: set it to a lower-case domain name, such as hcloud.m.crossplane.io", c.NamespacedGroup)
	}
	for _, s := range c.Scopes {
		if err := CheckScope(s); err != nil {
			add("%v", err)
		}
	}
	if c.Integers != "" && c.Integers != definition.IntegerIDs {
		add("integers is %q: use ids, since a schema file does not say which other numbers are integers", c.Integers)
	}
	if c.Plugin != nil && !pluginSource.MatchString(c.Plugin.Source) {
		add("the plugin's source is %q: set it to the Terraform provider's address, such as hetznercloud/hcloud", c.Plugin.Source)
	}
	if c.Plugin != nil && !pluginVersion.MatchString(c.Plugin.Version) {
		add("the plugin's version is %q: set it to the one that the schema is from, such as 1.2.3", c.Plugin.Version)
	}
	if len(c.Scopes) == 0 {
		add("scopes is empty: list cluster, namespaced or both")
	}
	if len(c.All()) == 0 {
		add("resources is empty: list the Terraform resources to generate")
	}
	return append(problems, checkDataSources(c)...)
}

// wholeProvidersKeys returns those that are set and that only the running provider can honour.
func wholeProvidersKeys(c Config) []string {
	set := map[string]bool{
		"objectBlocks": c.ObjectBlocks, "blockLimits": c.BlockLimits, "timeouts": c.Timeouts, "idArguments": c.IDArguments,
		"writeOnlySecrets": c.WriteOnlySecrets, "namespaceSelector": c.NamespaceSelector, "lateInit": c.LateInit != nil,
	}
	for _, r := range c.All() {
		set["replace"] = set["replace"] || r.Replace
		set["lateInit"] = set["lateInit"] || r.LateInit != nil
		for _, f := range r.Fields {
			set["connectionKey"] = set["connectionKey"] || f.ConnectionKey != ""
			set["lateInit"] = set["lateInit"] || f.LateInit != nil
		}
	}
	maps.DeleteFunc(set, func(_ string, isSet bool) bool { return !isSet })
	return slices.Sorted(maps.Keys(set))
}
