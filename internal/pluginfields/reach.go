package pluginfields

import (
	"regexp"
	"strings"

	"github.com/typedref/typedref/internal/schema/tfschema"
)

// What a setting's name says. As with credentials, the last word counts.
var (
	commandName = regexp.MustCompile(`(^|_)(commands?|cmd|exec|executable|program|script|binary|bin|process|helper|shell|interpreter)$`)
	fileName    = regexp.MustCompile(`(file|file_?name|path|dir|directory|directories|socket|sock)s?$|^ssl(root)?(cert|key|crl)$`)
	// These end as a file's name does.
	otherName = regexp.MustCompile(`profiles?$|(^|[_.])(api|url|uri|base|mount|endpoint|http|login|auth|json|x)_?paths?$` +
		`|active_directory$|(^|\.)endpoints\.`)
	// These take a path or its contents in so many providers that only a description clears them.
	eitherName = regexp.MustCompile(`(^|_)(credentials|kube_?config|keytab|cert|cacert|ca_bundle)$`)
)

// What its description says, in lower case.
var (
	commandText = regexp.MustCompile(`\b(command|program|script|executable|binary)s? ` +
		`(to|that is|which is|that will be) (run|execute|invoke)`)
	fileText = regexp.MustCompile(`\bfile ?(system )?(path|name)s?\b|\b(local|absolute|relative) (path|file)s?\b` +
		`|\bunix (domain )?socket` +
		`|\bpaths? (to|of)\b|\b(name|location) of (\S+ ){0,4}file\b|\bfrom a file\b` +
		`|\b(path|file) or\b|\bor (an? |the |its )?(path|file)\b` +
		`|\b(a|the) (file|directory) (containing|that|which|where|in which|to|with|holding)\b`)
	contentsText = regexp.MustCompile(`\bcontents?\b`)
	urlText      = regexp.MustCompile(`\b(api|url|uri|mount|endpoint|http) paths?\b`)
)

// reach says how a setting gets at the provider's pod, or is empty if it does not seem to.
func (b block) reach(n tfschema.Node) string {
	name := strings.ToLower(n.Name)
	description := strings.ToLower(strings.Join(strings.Fields(n.Schema.Description), " "))

	switch isBlock := tfschema.Block(tfschema.Leaf(n.Schema)) != nil; {
	case !isBlock && !holdsText(n.Schema):
		return ""
	case commandName.MatchString(name):
		return "is named as a command"
	case isBlock:
		return "" // Its own fields say.
	case commandText.MatchString(description):
		return "is described as a command"
	case fileText.MatchString(urlText.ReplaceAllString(description, "")):
		return "is described as a file"
	case contentsText.MatchString(description) && !strings.Contains(description, "path") && !strings.Contains(name, "path"):
		return "" // Such as a pem_file that takes the file's contents.
	case fileName.MatchString(name) && !otherName.MatchString(n.Path):
		return "is named as a file"
	case description == "" && (eitherName.MatchString(name) || b.isKeyOfCert(n.Path)):
		return "may name a file"
	}
	return ""
}

// isKeyOfCert finds a tls_key beside a tls_cert. A plugin reads the two in the same way.
func (b block) isKeyOfCert(path string) bool {
	stem, isKey := strings.CutSuffix(path, "key")
	return isKey && holdsText(b.find(stem+"cert"))
}
