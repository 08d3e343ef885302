package lookup

import (
	"reflect"
	"slices"
	"strconv"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/number"
	"github.com/typedref/typedref/internal/object"
)

// Where a target has its attributes.
const (
	inStatus = "status.at_provider"
	inSpec   = "spec.for_provider"
)

var (
	errNoField = errors.New("no such field")
	errNotSet  = errors.New("not set")
)

// An attribute reads one field of a target in place, which is exact and far cheaper
// than serialising the target.
type attribute struct {
	path string
	// routes lead to the field from the object. The first with a value wins.
	routes []route
	// list is set when the path goes through every element of one.
	list bool
}

// A route is a path, with a finder for each of its steps.
type route struct {
	steps   object.Path
	finders []*object.Finder
}

func newAttribute(path string, roots ...string) *attribute {
	a := &attribute{path: path}
	below, err := object.ParseFieldPath(path)
	if err != nil {
		return a // With no route, readTogether says that the target has no such attribute.
	}
	a.list = slices.ContainsFunc(below, object.Step.IsEvery)

	for _, root := range roots {
		steps, _ := object.ParseFieldPath(root)
		r := route{steps: steps.Then(below...)}
		for _, step := range r.steps {
			r.finders = append(r.finders, object.NewFinder(object.KeyOf(step)))
		}
		a.routes = append(a.routes, r)
	}
	return a
}

// indexOf returns -1 for a step that is no number.
func indexOf(step object.Step) int {
	if step.InList() {
		return step.Index()
	}
	if i, err := strconv.Atoi(step.Name()); err == nil {
		return i
	}
	return -1
}

// readAll fills a column of texts for each attribute, or else returns the path
// of one that is not there yet.
func readAll(attributes []*attribute, target resource.Managed, columns [][]string) (missing string, err error) {
	var lists []int
	for i, a := range attributes {
		if a.list {
			lists = append(lists, i)
			continue
		}
		if missing, err := readTogether(attributes, []int{i}, target, columns); missing != "" || err != nil {
			return missing, err
		}
	}
	if len(lists) == 0 {
		return "", nil
	}
	return readTogether(attributes, lists, target, columns)
}

// readTogether reads some of the attributes all from status or all from the spec,
// since the two can have a set in different orders.
func readTogether(attributes []*attribute, some []int, target resource.Managed, columns [][]string) (missing string, err error) {
	first := attributes[some[0]]
	absent := first
	for root := range first.routes {
		whole := true
		for _, i := range some {
			a := attributes[i]
			columns[i], err = a.routes[root].follow(object.Root(target), 0, nil)
			switch {
			case errors.Is(err, errNoField):
				absent = a
			case errors.Is(err, errNotSet):
				missing = a.path
			case err != nil:
				return "", errors.Wrapf(err, "its attribute %s", a.path)
			case len(columns[i]) != len(columns[some[0]]):
				return "", errors.Errorf("its attributes %s and %s have different numbers of elements: the provider must read both from one list",
					first.path, a.path)
			default:
				continue
			}
			whole = false
			break
		}
		if whole {
			return "", nil
		}
	}
	if missing == "" {
		return "", errors.Errorf("it has no attribute %s: the provider must name another", absent.path)
	}
	return missing, nil
}

// follow adds the exact text at the end of a route to texts. n is where its first done steps lead.
func (r route) follow(n object.Node, done int, texts []string) ([]string, error) {
	if n.IsNil() {
		return nil, errNotSet
	}
	if done == len(r.steps) {
		text, err := leafText(n.Elem())
		if text == "" && err == nil {
			err = errNotSet
		}
		return append(texts, text), err
	}

	step := r.steps[done]
	switch n.Kind() {
	case object.Struct:
		if field := r.finders[done].In(n); field.Value().IsValid() {
			return r.follow(field, done+1, texts)
		}
		if indexOf(step) == 0 {
			return r.follow(n, done+1, texts) // Terraform's list of one is an embedded object here.
		}
	case object.Map:
		key := object.Key(object.KeyOf(step))
		if !n.Has(key) {
			return nil, errNotSet
		}
		return r.follow(n.Element(key), done+1, texts)
	case object.List:
		return r.followList(n, done, texts)
	case object.None, object.JSON, object.Primitive:
	}
	return nil, errNoField
}

func (r route) followList(list object.Node, done int, texts []string) (_ []string, err error) {
	index, length := indexOf(r.steps[done]), list.Elem().Len()
	switch {
	case max(index, 0) >= length:
		return nil, errNotSet // Status leaves an empty list out, like one that is yet to come.
	case r.steps[done].IsEvery():
		for i := 0; i < length && err == nil; i++ {
			texts, err = r.follow(list.Element(object.Index(i)), done+1, texts)
		}
		return texts, err
	case index >= 0:
		return r.follow(list.Element(object.Index(index)), done+1, texts)
	case length == 1:
		return r.follow(list.Element(object.Index(0)), done, texts) // A block of one needs no index.
	}
	return nil, errors.Errorf("it is in a list of %d elements: the provider must choose one by index", length)
}

func leafText(v reflect.Value) (string, error) {
	switch {
	case v.Kind() == reflect.String:
		return v.String(), nil
	case v.Kind() == reflect.Bool:
		return strconv.FormatBool(v.Bool()), nil
	case v.CanInt():
		return strconv.FormatInt(v.Int(), 10), nil
	case v.CanFloat():
		text := number.Format(v.Float())
		if number.Large(v.Float()) {
			return "", errors.Errorf("%s is kept as a float64 and may have been rounded: the provider must generate the attribute as an int64", text)
		}
		return text, nil
	}
	return "", errors.New("it is not a string, number or bool: the provider must name one that is")
}
