package connector

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/upjet/v2/pkg/resource"
	"github.com/pkg/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/typedref/typedref/internal/connector/applied"
	"github.com/typedref/typedref/internal/connector/operation"
)

// creatingAnnotation has the time at which a creation began, until its result is stored.
// Crossplane's own annotations cannot serve: they say "succeeded" once Create has returned.
const creatingAnnotation = "typedref.github.io/creating"

// A ledger is what is known of an object's past, from its annotations and from memory.
type ledger struct {
	// Record is as it will be saved.
	applied.Record
	// recorded is set if the object had one.
	recorded bool
	// inherited is set for an object that an earlier release, or plain upjet, has managed until now.
	inherited bool

	kube     client.Client
	resource resource.Terraformed
	memory   *operation.Memory
}

func openLedger(kube client.Client, tr resource.Terraformed, memory *operation.Memory) *ledger {
	l := &ledger{kube: kube, resource: tr, memory: memory}
	l.Record, l.recorded = applied.Read(tr)
	if l.recorded {
		memory.Record = new(l.Record)
	} else if memory.Record != nil {
		l.Record, l.recorded = *memory.Record, true
	}
	l.inherited = !l.recorded && wasManaged(tr)
	return l
}

// annotate puts the record on the resource, in memory.
func (l *ledger) annotate() {
	meta.AddAnnotations(l.resource, map[string]string{applied.Annotation: l.String()})
}

// patch stores the record, unless a resource has it already.
func (l *ledger) patch(tr resource.Terraformed) operation.AnnotationPatch {
	if tr.GetAnnotations()[applied.Annotation] == l.String() {
		return nil
	}
	return operation.AnnotationPatch{applied.Annotation: new(l.String())}
}

// saveAnnotations stores those that have changed, and nothing else.
func (l *ledger) saveAnnotations(ctx context.Context, before map[string]string) error {
	return l.saveMetadata(ctx, before, l.resource.GetFinalizers())
}

// saveMetadata takes the annotations and the finalizers as they are stored.
func (l *ledger) saveMetadata(ctx context.Context, annotations map[string]string, finalizers []string) error {
	if maps.Equal(annotations, l.resource.GetAnnotations()) && slices.Equal(finalizers, l.resource.GetFinalizers()) {
		return nil
	}
	from, to := l.resource.DeepCopyObject().(client.Object), l.resource.DeepCopyObject().(client.Object)
	from.SetAnnotations(annotations)
	from.SetFinalizers(finalizers)
	err := l.kube.Patch(ctx, to, client.MergeFromWithOptions(from, client.MergeFromWithOptimisticLock{}))
	if err != nil {
		return errors.Wrap(client.IgnoreNotFound(err), "cannot save the annotations")
	}
	l.resource.SetResourceVersion(to.GetResourceVersion())
	return nil
}

// beginCreation marks the resource. The reconciler stores the mark, and until then has a
// pending creation of its own on record.
func (l *ledger) beginCreation() {
	l.memory.Creation = time.Now().UTC().Format(time.RFC3339Nano)
	l.annotate()
	meta.AddAnnotations(l.resource, map[string]string{creatingAnnotation: l.memory.Creation})
}

// creationUnknown reports whether a creation has begun that this process has not seen end.
func (l *ledger) creationUnknown() bool {
	began := l.resource.GetAnnotations()[creatingAnnotation]
	return began != "" && began != l.memory.Creation
}

// checkCreation keeps an object from being made twice, and from being left behind.
func (l *ledger) checkCreation(exists bool) error {
	if exists || !l.creationUnknown() {
		meta.RemoveAnnotations(l.resource, creatingAnnotation)
		return nil
	}
	return errors.Errorf("the result of the creation that began at %s is unknown, since it was interrupted: look for the object "+
		"at the vendor; if it is there, set the annotation %s to its ID, and if not, remove the annotation %s",
		l.resource.GetAnnotations()[creatingAnnotation], meta.AnnotationKeyExternalName, creatingAnnotation)
}
