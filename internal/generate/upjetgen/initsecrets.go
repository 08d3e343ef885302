package upjetgen

import (
	"strings"

	tjtypes "github.com/crossplane/upjet/v2/pkg/types"
)

// relaxInitialSecrets makes the Secret references of initProvider optional, as its other fields are.
// upjet requires those of a required attribute, even when forProvider has them. The Go type stays upjet's.
func relaxInitialSecrets(all structs, gen tjtypes.Generated) {
	for _, s := range all.reachable(gen.InitProviderType.Obj().Name()) {
		for _, f := range s.fields {
			if f.isRequiredSecret() {
				f.tag = strings.Replace(f.tag, `" tf:`, `,omitempty,omitzero" tf:`, 1)
			}
		}
	}
}

func (f *fieldDecl) isRequiredSecret() bool {
	return strings.HasSuffix(f.name, "SecretRef") && strings.Contains(f.tag, `tf:"-"`) && !strings.Contains(f.tag, "omitempty")
}
