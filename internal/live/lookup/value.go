package lookup

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/pkg/errors"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/typedref/typedref/internal/live/decide"
	"github.com/typedref/typedref/internal/live/session"
)

// A match is what one target gives. first is for sorting.
type match struct {
	decide.Found
	first Scalar
}

func failed(t decide.Target, result decide.Result, err error) match {
	return match{Found: decide.Found{Target: t, Result: result, Err: err}}
}

// found reads and converts a managed resource's values.
func (l *Field) found(s *Source, t decide.Target, target resource.Managed) match {
	who := func() string { return s.describe(client.ObjectKeyFromObject(target), "") }
	l.noteUnmarked(s, target)
	texts, missing, err := s.texts(target)
	switch {
	case err != nil:
		return failed(t, decide.Unfit, errors.Wrapf(err, "cannot read %s", who()))
	case missing != "":
		return failed(t, decide.Missing, errors.Errorf("%s is not ready: its %s is not set yet (referenced field was empty)", who(), missing))
	case l.One && slices.ContainsFunc(s.attributes, func(a *attribute) bool { return a.list }):
		return failed(t, decide.Unfit,
			errors.Errorf("the field takes one value, and the %s of %s is a list: the provider must choose an element by index", s.reads(), who()))
	}
	m := l.converted(t, texts, func() string { return "the " + s.reads() + " of " + who() })
	if m.Err == nil && s.waitReady && !isReady(target) {
		m.Result, m.Err = decide.Unready, errors.Errorf("%s is not ready: this reference waits until its condition Ready is True", who())
	}
	return m
}

// converted takes texts over. what names them in an error.
func (l *Field) converted(t decide.Target, texts []string, what func() string) match {
	m := match{Found: decide.Found{Target: t, Values: texts}}
	for i, text := range texts {
		v, err := Convert(text, l.To)
		if err != nil {
			place := what()
			if len(texts) > 1 {
				place = fmt.Sprintf("element %d of %s", i, place)
			}
			return failed(t, decide.Unfit, errors.Wrapf(err, "cannot use %s, %s, as %s", decide.Quote(text), place, l.To))
		}
		texts[i] = v.Text
		if i == 0 {
			m.first = v
		}
	}
	return m
}

func isReady(target resource.Managed) bool {
	return target.GetCondition(xpv2.TypeReady).Status == corev1.ConditionTrue
}

// texts returns a target's values, or else names what is missing.
func (s *Source) texts(target resource.Managed) (texts []string, missing string, err error) {
	if session.IsLookup(target) && !isReady(target) {
		return nil, "result", nil // Its spec has only what it looks for.
	}
	if s.secretKey != "" {
		texts, err = s.placeOfSecret(target)
		return texts, "", err
	}
	if len(s.attributes) == 0 {
		text, what := meta.GetExternalName(target), "external name"
		if s.extractor != nil {
			text, what = s.extractor(target), "extracted value"
		}
		if text == "" {
			return nil, what, nil
		}
		return s.formatted([]string{text}), "", nil
	}
	columns := make([][]string, len(s.attributes))
	missing, err = readAll(s.attributes, target, columns)
	if missing != "" || err != nil {
		return nil, "attribute " + missing, err
	}
	return s.formatted(columns...), "", nil
}

// formatted makes one text of each row. A column of one value serves every row.
func (s *Source) formatted(columns ...[]string) []string {
	if s.format == "" {
		return columns[len(columns)-1]
	}
	rows := len(slices.MaxFunc(columns, func(a, b []string) int { return len(a) - len(b) }))
	texts, args := make([]string, rows), make([]any, len(columns)) // For Sprintf.
	for row := range texts {
		for i, column := range columns {
			args[i] = column[min(row, len(column)-1)]
		}
		texts[row] = fmt.Sprintf(s.format, args...)
	}
	return texts
}

func (s *Source) reads() string {
	switch {
	case s.format != "":
		return "formatted value"
	case len(s.attributes) > 0:
		return "attribute " + s.attributes[0].path
	case s.extractor != nil:
		return "extracted value"
	}
	return "external name"
}

func (s *Source) describe(name client.ObjectKey, key string) string {
	who := s.gvk.Kind + " " + strconv.Quote(strings.TrimPrefix(name.String(), "/"))
	if key != "" {
		return "the key " + decide.Quote(key) + " of " + who
	}
	return who
}
