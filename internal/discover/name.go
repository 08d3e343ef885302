package discover

import (
	"crypto/sha256"
	"encoding/base32"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
	"k8s.io/apimachinery/pkg/util/validation"
)

const (
	ownDomain             = "typedref.github.io"
	labelDiscovered       = "typedref.github.io/discovered"
	labelName             = "typedref.github.io/name"
	labelIdentity         = "identity.typedref.github.io/"
	annotationDisplayName = "typedref.github.io/display-name"

	// suffixLength holds 60 bits. Among a million objects of one display name,
	// the odds that any two share them are below one in two million.
	suffixLength = 12
	// maxSlug keeps a whole name usable as a label value.
	maxSlug        = validation.LabelValueMaxLength - 1 - suffixLength
	maxDisplayName = 1024
)

// A digest stands for one object. Users' clusters hold names made from it, so
// what goes into it must never change.
type digest [16]byte

func digestOf(resource, externalName string, identity map[string]string) digest {
	text := fmt.Appendf(nil, "%d:%s%d:%s", len(resource), resource, len(externalName), externalName)
	for _, name := range slices.Sorted(maps.Keys(identity)) {
		text = fmt.Appendf(text, "%d:%s%d:%s", len(name), name, len(identity[name]), identity[name])
	}
	sum := sha256.Sum256(text)
	return digest(sum[:])
}

func objectName(slug string, sum digest) string {
	return slug + "-" + strings.ToLower(base32.StdEncoding.EncodeToString(sum[:])[:suffixLength])
}

// slug returns the ASCII words of the first candidate that has any.
func slug(candidates ...string) string {
	for _, text := range candidates {
		plain := strings.Map(func(r rune) rune {
			r = unicode.ToLower(r)
			switch {
			case 'a' <= r && r <= 'z', '0' <= r && r <= '9':
				return r
			case unicode.Is(unicode.Mn, r):
				return -1 // An accent, which NFKD has taken off its letter.
			}
			return ' '
		}, norm.NFKD.String(shorten(text)))
		if s := strings.Join(strings.Fields(plain), "-"); s != "" {
			return strings.TrimRight(s[:min(len(s), maxSlug)], "-")
		}
	}
	return "object"
}

// shorten also drops what is not UTF-8, such as the half of a letter it cuts.
func shorten(text string) string {
	return strings.ToValidUTF8(text[:min(len(text), maxDisplayName)], "")
}

// labels leaves out an identity value that a label cannot hold as it is: a
// selector on an altered value could match another object.
func (k *Kind) labels(slug string, identity map[string]string) map[string]any {
	labels := map[string]any{labelDiscovered: "true", labelName: slug}
	for name, value := range identity {
		if !k.isSensitive(name) && isLabelPart(name) && isLabelPart(value) {
			labels[labelIdentity+name] = value
		}
	}
	for key, value := range k.builder.options.Labels {
		labels[key] = value
	}
	return labels
}

// isLabelPart reports whether text can be a label's value, or the end of its key.
func isLabelPart(text string) bool {
	other := func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_.", r)
	}
	return text != "" && len(text) <= validation.LabelValueMaxLength && strings.Trim(text, "-_.") == text && !strings.ContainsFunc(text, other)
}
