package crdgen

import (
	"bytes"
	"fmt"
	"io"
	"path"
	"slices"

	"sigs.k8s.io/controller-tools/pkg/genall"
	"sigs.k8s.io/controller-tools/pkg/loader"
	"sigs.k8s.io/controller-tools/pkg/markers"
)

// output stands in for the disk while one generator runs on one unit.
type output struct {
	result
	header  []byte
	version string
	// roots[i] is made from unit[i].
	unit  unit
	roots []*loader.Package
}

func (w *worker) newOutput(u unit, roots []*loader.Package) *output {
	return &output{result: result{files: map[string][]byte{}}, header: w.header, version: w.version, unit: u, roots: roots}
}

func (o *output) run(generate func(*genall.GenerationContext) error, collector *markers.Collector, checker *loader.TypeChecker) {
	defer func() {
		if p := recover(); p != nil {
			o.problems = append(o.problems, fmt.Sprintf("%s: controller-tools cannot handle a type of this API group: %v", o.unit[0].dir, p))
		}
	}()
	run := &genall.GenerationContext{Collector: collector, Checker: checker, Roots: o.roots, OutputRule: o, InputRule: o}
	if err := generate(run); err != nil {
		o.problems = append(o.problems, fmt.Sprintf("%s: %v", o.unit[0].dir, err))
	}
}

func (o *output) OpenForRead(string) (io.ReadCloser, error) {
	return io.NopCloser(bytes.NewReader(o.header)), nil
}

func (o *output) Open(p *loader.Package, name string) (io.WriteCloser, error) {
	return &file{close: func(content []byte) { o.files[path.Join(o.unit[slices.Index(o.roots, p)].dir, name)] = content }}, nil
}

type file struct {
	bytes.Buffer
	close func(content []byte)
}

func (f *file) Close() error {
	f.close(f.Bytes())
	return nil
}
