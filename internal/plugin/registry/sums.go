package registry

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/pkg/errors"
)

// Sums has the SHA-256 of files, by name. Its text is that of sha256sum.
type Sums map[string]string

var sumLine = regexp.MustCompile(`^([0-9A-Fa-f]{64})\s+\*?(\S+)$`)

// ParseSums passes over blank lines.
func ParseSums(text []byte) (Sums, error) {
	sums := Sums{}
	for i, line := range strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text)), "\n") {
		line = strings.TrimSpace(line)
		m := sumLine.FindStringSubmatch(line)
		switch {
		case line == "":
		case m == nil:
			return nil, errors.Errorf("line %d is not a SHA-256 and a file's name", i+1)
		case sums[m[2]] != "" && !strings.EqualFold(sums[m[2]], m[1]):
			return nil, errors.Errorf("line %d gives %s a second checksum", i+1, m[2])
		default:
			sums[m[2]] = strings.ToLower(m[1])
		}
	}
	return sums, nil
}

// Of returns those of a release's archives, which registries name as in terraform-provider-NAME_1.2.3_linux_amd64.zip.
func (s Sums) Of(r Release) Sums {
	own := Sums{}
	for name, sum := range s {
		if strings.HasSuffix(name, ".zip") && (strings.Contains(name, "_"+r.Version+"_") || strings.Contains(name, "_v"+r.Version+"_")) {
			own[name] = sum
		}
	}
	return own
}

// Text is sorted by name.
func (s Sums) Text() (text []byte) {
	for _, name := range slices.Sorted(maps.Keys(s)) {
		text = fmt.Appendf(text, "%s  %s\n", s[name], name)
	}
	return text
}
