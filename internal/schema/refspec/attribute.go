package refspec

import (
	"strings"
)

// ListOf returns an attribute's path up to its last wildcard, in one spelling, and
// "" when it has none. So a[*].b and a.*.c both give a[*].
func ListOf(path string) string {
	path = strings.ReplaceAll(path+".", ".*.", "[*].")
	if last := strings.LastIndex(path, "[*]"); last >= 0 {
		return path[:last+len("[*]")]
	}
	return ""
}
