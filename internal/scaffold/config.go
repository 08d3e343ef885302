package scaffold

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/definition"
	"github.com/typedref/typedref/internal/generate"
	"github.com/typedref/typedref/internal/pluginfields"
	"github.com/typedref/typedref/internal/project"
	"github.com/typedref/typedref/internal/project/edit"
	"github.com/typedref/typedref/internal/repo/tree"
	"github.com/typedref/typedref/pkg/suggest"
	"github.com/typedref/typedref/pkg/types/reference"
)

const (
	metadataFile = "config/provider-metadata.yaml"
	// Below this, most suggestions in the sample of docs/maintaining/suggest.md were wrong.
	confident = 0.9
)

// inputs returns what generation reads: the schema, typedref.yaml and any docs.
func (c Config) inputs(from origin) (tree.Files, error) {
	text, start, s, err := c.start(from)
	if err != nil {
		return nil, err
	}
	text, start, err = c.withScopes(text, start)
	if err != nil {
		return nil, err
	}
	files := tree.Files{project.SchemaFile: from.schema}
	keys, err := c.keys(start, s, from)
	if err != nil {
		return nil, err
	}
	if start.Metadata != "" {
		keys = append(keys, edit.Key{Path: []string{"metadata"}, Value: metadataFile, Force: true})
		files[metadataFile], err = project.ReadText(project.MetadataPath(c.Config, start))
		if err != nil {
			return nil, errors.Wrap(err, "cannot read the metadata")
		}
	}
	text, err = edit.Set(text, keys...)
	if err != nil {
		return nil, err
	}
	files[project.ConfigFile] = text
	if c.Suggest {
		files[project.ConfigFile], err = c.withSuggestions(text, s)
	}
	return files, err
}

// start returns the author's config, or else one of every resource.
func (c Config) start(from origin) (text []byte, config project.Config, s project.Schema, err error) {
	if c.Config != "" {
		config, text, err = project.ReadStart(c.Config)
		if err != nil {
			return nil, config, s, err
		}
	}
	s, err = project.ParseSchema(from.schema, project.Pick{Provider: cmp.Or(c.Provider, config.Provider), Where: "--provider"})
	if err != nil || c.Config != "" {
		return text, config, s, errors.Wrap(err, from.name)
	}
	started, err := project.Starter(s, c.Module, c.Provider)
	for _, n := range started.Notes {
		c.note("%s", n)
	}
	return []byte(started.YAML()), started.Config, s, err
}

// keys returns what a new provider has, unless its config says otherwise.
func (c Config) keys(start project.Config, s project.Schema, from origin) ([]edit.Key, error) {
	key := func(path, value string) edit.Key {
		return edit.Key{Path: strings.Split(path, "."), Value: value, Bool: value == "true"}
	}
	forced := func(path, value string) edit.Key {
		return edit.Key{Path: strings.Split(path, "."), Value: value, Force: true}
	}
	keys := []edit.Key{forced("module", c.Module)}
	for _, option := range []string{
		"orderDeletion", "requireReferences", "objectBlocks", "blockLimits", "timeouts", "idArguments", "writeOnlySecrets", "namespaceSelector",
	} {
		keys = append(keys, key(option, "true"))
	}
	if c.Provider != "" {
		keys = append(keys, forced("provider", c.Provider))
	}
	if !slices.Contains(start.WithoutHooks, "persist-references") {
		keys = append(keys, key("follow", "true"), key("manifestReferences", "true"))
	}
	if !start.KeepFloat64 {
		keys = append(keys, key("integers", definition.IntegerIDs))
	}
	source := key("plugin.source", s.Address)
	source.Force = from.downloaded
	keys = append(keys, source)
	start.Plugin = cmp.Or(start.Plugin, &definition.Plugin{})
	switch version, err := c.pluginVersion(s.Address, from); {
	case err != nil:
		return nil, err
	case version != "":
		k := key("plugin.version", version)
		k.Force = c.PluginVersion != "" || c.Lock != "" || from.binary != nil
		keys = append(keys, k)
	case start.Plugin.Version == "":
		c.note("warning: the plugin's version is not known, so it cannot be downloaded: "+
			"set version under plugin in %s", project.ConfigFile)
	}
	return append(keys, c.settingKeys(start, s, func(string) bool { return true })...), nil
}

// settingKeys returns the choices about credentials, files and commands that the config leaves open.
func (c Config) settingKeys(start project.Config, s project.Schema, isWanted func(path string) bool) (keys []edit.Key) {
	settings := definition.Settings(start, s.Settings).Cluster
	for _, choice := range pluginfields.Open(start, settings, reference.NewPlan(settings)) {
		if !isWanted(choice.Path) {
			continue
		}
		c.note("%s: %s %s, so %s", definition.SettingsName, choice.Path, choice.Reason, choice.Key.Effect())
		keys = append(keys, edit.Key{Path: []string{"plugin", "fields", choice.Spelt, string(choice.Key)}, Value: "true", Bool: true})
	}
	return keys
}

func (c Config) withSuggestions(text []byte, s project.Schema) ([]byte, error) {
	config, err := project.ParseConfig(text)
	if err != nil {
		return nil, err
	}
	p := project.New(config, s)
	if err := generate.OfProject(p).PlanAlone().Err(); err != nil {
		return nil, err
	}
	suggestions := slices.DeleteFunc(suggest.References(p.Provider()), func(s suggest.Suggestion) bool { return s.Confidence < confident })
	c.note("%d suggested references are marked in %s: delete those that you reject", len(suggestions), project.ConfigFile)
	return edit.Add(text, suggestions)
}
