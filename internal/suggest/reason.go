package suggest

import (
	"fmt"
	"strings"
)

// A rule is what led from a field to a kind.
type rule int

const (
	byName rule = iota
	byBlock
	byInitials
	byNickname
	byOwner
	byExport
	byPrincipal
)

func (m match) reason(k *kind, f *field) string {
	stem := strings.Join(m.stem, " ")
	var why string
	switch m.rule {
	case byName:
		why = fmt.Sprintf("the field names %q%s", stem, m.kind.relationTo(k))
	case byBlock:
		why = fmt.Sprintf("its block names %q%s", stem, m.kind.relationTo(k))
	case byInitials:
		why = fmt.Sprintf("%q matches by initials%s", stem, m.kind.relationTo(k))
	case byNickname:
		why = fmt.Sprintf("the resources under the target call it %q", stem)
	case byOwner:
		why = "the resource is named after the target, and no other field points there"
	case byExport:
		why = "only the target computes " + m.source.attribute
	case byPrincipal:
		why = fmt.Sprintf("%q stands for a %s here", stem, m.kind.words.last())
	}
	switch {
	case f.Number && m.source.own:
		why += "; " + m.source.attribute + " is the target's own numeric ID"
	case m.source.assumed:
		why += "; check that the external name is what the field takes"
	}
	return why
}

func (k *kind) relationTo(from *kind) string {
	switch {
	case k == from:
		return ", another of the same kind"
	case from.descendsFrom(k):
		return ", which the resource belongs to"
	case from.sameFamily(k):
		return ", in the same family"
	case k.users > 2:
		return ", which many resources use"
	}
	return ""
}
