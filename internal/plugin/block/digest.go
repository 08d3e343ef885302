package block

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"maps"
	"slices"

	terraform "github.com/hashicorp/terraform-json"
)

// Digest is a checksum of all in a schema that generated types and stored states rest on. It leaves
// out whether a field is required, which an SDKv2 plugin decides by its environment, and whether
// it is write-only, which older versions of Terraform do not print.
func Digest(s *terraform.Schema) string {
	const length = 8
	sum := sha256.New()
	fmt.Fprintln(sum, s.Version)
	Of(s.Block).describe(sum)
	return hex.EncodeToString(sum.Sum(nil)[:length])
}

func (b *Block) describe(w io.Writer) {
	for _, name := range slices.Sorted(maps.Keys(b.Fields)) {
		f := b.Fields[name]
		fmt.Fprintln(w, name, f.Computed, f.Sensitive, f.IsBlock, f.Nesting)
		if f.Nested != nil {
			f.Nested.describe(w)
		} else {
			text, _ := f.Type.MarshalJSON() // It was decoded from JSON.
			fmt.Fprintf(w, "%s\n", text)
		}
	}
	fmt.Fprintln(w)
}
