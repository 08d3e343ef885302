package rewrite

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/token"
	"regexp"
	"strings"

	"github.com/typedref/typedref/internal/repo/tree"
)

const (
	alphaPolicies = "EnableAlphaManagementPolicies"
	betaPolicies  = "EnableBetaManagementPolicies"
)

var (
	declaresFlag = regexp.MustCompile(`(?m)^\s*(?:const |var )?Enable(Alpha|Beta)ManagementPolicies\b[ \w.]*=`)
	logsAlpha    = regexp.MustCompile(`"Alpha( feature enabled".*` + betaPolicies + `)`)
)

// An Origin is the upjet that a provider comes from.
type Origin struct {
	// Path is set when that is a module of another name, such as github.com/upbound/upjet.
	Path string
	// JetNames is set when its default group was PREFIX.jet.crossplane.io.
	JetNames bool
}

// renameUpjet gives the other rules a file that imports crossplane's upjet.
func (o Origin) renameUpjet() func(*source) {
	old, upstream := regexp.MustCompile(`(^|[^/\w])`+regexp.QuoteMeta(o.Path)+`/(pkg|cmd)/`), upjetV1
	if strings.HasSuffix(o.Path, "/v2") {
		upstream = upjetV2
	}
	return func(s *source) {
		if o.Path != "" {
			s.replaceAll(old.ReplaceAll(s.text, []byte("${1}"+upstream+"/$2/")))
		}
	}
}

// keepNames states the old defaults, or every CRD would get another name. The provider's own options come later, and win.
func (o Origin) keepNames(s *source) {
	for _, c := range s.callsTo(upjetV1+"/pkg/config", "NewProvider") {
		if !o.JetNames || len(c.Args) < 4 {
			continue
		}
		pkg := qualifier(c.Fun)
		options := fmt.Sprintf(`%s.WithRootGroup(%s + ".jet.crossplane.io"), %[1]s.WithShortName(%[2]s + "jet")`, pkg, s.Text(c.Args[1]))
		if last := c.Args[len(c.Args)-1]; c.Ellipsis.IsValid() {
			s.Replace(last, fmt.Sprintf("append([]%s.ProviderOption{%s}, %s...)", pkg, options, s.Text(last)))
		} else {
			s.Insert(c.Args[3].End(), ",\n"+options)
		}
	}
}

// promotePolicies has main enable the flag that today's controllers ask for.
func promotePolicies(files tree.Files) func(*source) {
	hasBeta := false
	for _, src := range files {
		hasBeta = hasBeta || declaredFlags(src)["Beta"]
	}
	return func(s *source) {
		// Its declaration must not become a second one.
		if bytes.Contains(s.text, []byte(alphaPolicies)) && (!hasBeta || !declaredFlags(s.text)["Alpha"]) {
			renamed := bytes.ReplaceAll(s.text, []byte(alphaPolicies), []byte(betaPolicies))
			s.replaceAll(logsAlpha.ReplaceAll(renamed, []byte(`"Beta$1`)))
		}
	}
}

func declaredFlags(src []byte) map[string]bool {
	stages := map[string]bool{}
	if bytes.Contains(src, []byte("ManagementPolicies")) {
		for _, match := range declaresFlag.FindAllSubmatch(src, -1) {
			stages[string(match[1])] = true
		}
	}
	return stages
}

// moveWatches follows controller-runtime v0.15, whose Watches takes an object.
func moveWatches(s *source) {
	each(s.File, func(c *ast.CallExpr) {
		if selected(c.Fun) != "Watches" || len(c.Args) < 2 {
			return
		}
		if address, ok := c.Args[0].(*ast.UnaryExpr); ok && address.Op == token.AND {
			if lit, ok := address.X.(*ast.CompositeLit); ok && s.is(lit.Type, ctrlPath+"/pkg/source", "Kind") && element(lit, "Type") != nil {
				s.Replace(address, s.Text(element(lit, "Type").Value))
			}
		}
	})
}

// moveManagerOptions follows controller-runtime v0.16, which left some options to the manager's parts.
func moveManagerOptions(s *source) {
	parts := []struct {
		field, pkg, alias, form string
		// moved has pairs of an old name and its new form.
		moved [][2]string
	}{
		{"Cache", "cache", "ctrlcache", "%s.Options{%s}", [][2]string{{"SyncPeriod", "SyncPeriod"}}},
		{"Metrics", "metrics/server", "ctrlmetrics", "%s.Options{%s}", [][2]string{{"MetricsBindAddress", "BindAddress"}}},
		{
			"WebhookServer", "webhook", "ctrlwebhook", "%s.NewServer(%[1]s.Options{%s})",
			[][2]string{{"Host", "Host"}, {"Port", "Port"}, {"CertDir", "CertDir"}},
		},
	}
	for _, part := range parts {
		used := false
		each(s.File, func(lit *ast.CompositeLit) {
			isOptions := s.is(lit.Type, ctrlPath, "Options") || s.is(lit.Type, ctrlPath+"/pkg/manager", "Options")
			if !isOptions || element(lit, part.field) != nil {
				return
			}
			var old []ast.Node
			var fields []string
			for _, names := range part.moved {
				if kv := element(lit, names[0]); kv != nil {
					old, fields = append(old, kv), append(fields, names[1]+": "+s.Text(kv.Value))
				}
			}
			for i, kv := range old {
				if i == 0 {
					s.Replace(kv, part.field+": "+fmt.Sprintf(part.form, part.alias, strings.Join(fields, ", ")))
				} else {
					s.remove(kv)
				}
				used = true
			}
		})
		if used {
			s.addImport(part.alias, ctrlPath+"/pkg/"+part.pkg)
		}
	}
}
