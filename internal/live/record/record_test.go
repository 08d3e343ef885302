package record

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Clusters hold this text, so every later release must read it.
const stored = `{"version":2,"seal":"47a5ce5c0ca85717","body":{"fields":[{"at":"spec.m[\"\u003ck\u003e\"]","asks":"a",` +
	`"values":["9007199254740993"],"targets":["/ns/a"],"chosen":"c","appended":true,"partial":true,"stale":"s"},{"at":"spec.x","sum":"s",` +
	`"origin":"literal","emptied":true,"removed":["7"]}],"lists":{"/spec/rule":{"written":"w",` +
	`"values":null}},"refresh":"d6b5915c46057bcb","follows":true}}`

func everyKey() Record {
	return Record{
		State: Sealed, Refresh: Digest("1"), Follows: true,
		Lists: map[string]Filling{"/spec/rule": {Written: "w"}},
		Fields: []Entry{
			{
				At: `spec.m["<k>"]`, Asks: "a", Values: []string{"9007199254740993"},
				Targets: []string{"/ns/a"}, Chosen: "c", Appended: true, Partial: true, Stale: "s",
			},
			{At: "spec.x", Sum: "s", Origin: Literal, Emptied: true, Removed: []string{"7"}},
		},
	}
}

func annotated(namespace, name, text string) *metav1.ObjectMeta {
	return &metav1.ObjectMeta{Namespace: namespace, Name: name, Annotations: map[string]string{Annotation: text}}
}

func TestTheStoredFormat(t *testing.T) {
	if diff := cmp.Diff(everyKey(), Read(annotated("ns", "x", stored))); diff != "" {
		t.Error(diff)
	}
	o := annotated("ns", "x", "")
	if err := Write(o, everyKey()); err != nil || o.Annotations[Annotation] != stored {
		t.Errorf("got %v and %s", err, o.Annotations[Annotation])
	}
}

func TestARecordWithARetiredKeyKeepsItsSeal(t *testing.T) {
	const text = `{"version":2,"seal":"c067b5c9d8f9128a",` +
		`"body":{"fields":[{"at":"spec.body","asks":"a","values":["${x}"],"verbatim":true}]}}`
	want := Record{State: Sealed, Fields: []Entry{{At: "spec.body", Asks: "a", Values: []string{"${x}"}}}}
	if diff := cmp.Diff(want, Read(annotated("ns", "x", text))); diff != "" {
		t.Error(diff)
	}
}

func TestARecordThatIsNotTheObjectsOwnGivesNoValue(t *testing.T) {
	for name, o := range map[string]*metav1.ObjectMeta{
		"another namespace": annotated("other", "x", stored),
		"another name":      annotated("ns", "y", stored),
		"split otherwise":   annotated("n", "sx", stored),
		"edited":            annotated("ns", "x", strings.Replace(stored, "993", "994", 1)),
		"a later version":   annotated("ns", "x", strings.Replace(stored, `"version":2`, `"version":3`, 1)),
	} {
		if diff := cmp.Diff(Record{Fields: []Entry{{At: `spec.m["<k>"]`, Chosen: "c"}}}, Read(o)); diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
	}
}

func TestTheStoredFormatOfFollowing(t *testing.T) {
	const text = `{"version":2,"seal":"8bb5cf7235ed1773","body":{"fields":[{"at":"spec.x","picked":["//a"],"selects":"s","named":1,` +
		`"astray":{"//a":1,"//b":1800000000},"before":{"at":"spec.x","values":["7"]},"undo":true,"refused":"r"}],` +
		`"provisional":true,"left":[{"place":"spec.y","target":"//c","values":["9"]}]}}`
	r := Record{
		State: Sealed, Provisional: true, Left: []Left{{Place: "spec.y", Target: "//c", Values: []string{"9"}}},
		Fields: []Entry{{
			At: "spec.x", Picked: []string{"//a"}, Selects: "s", Named: 1, Astray: map[string]Deadline{"//a": Passed, "//b": 1800000000},
			Before: &Entry{At: "spec.x", Values: []string{"7"}}, Undo: true, Refused: "r",
		}},
	}
	if diff := cmp.Diff(r, Read(annotated("ns", "x", text))); diff != "" {
		t.Error(diff)
	}
	o := annotated("ns", "x", "")
	if err := Write(o, r); err != nil || o.Annotations[Annotation] != text {
		t.Errorf("got %v and %s", err, o.Annotations[Annotation])
	}
}

func TestALargeRecordIsPackedWhole(t *testing.T) {
	e := Entry{At: "spec.x"}
	for i := range 10000 {
		e.Values, e.Targets = append(e.Values, strconv.Itoa(9007199254740993+i)), append(e.Targets, "/team/pool-"+strconv.Itoa(i))
	}
	o, want := annotated("ns", "x", ""), Record{State: Sealed, Fields: []Entry{e}}
	if err := Write(o, want); err != nil {
		t.Fatal(err)
	}
	if !cmp.Equal(want, Read(o)) {
		t.Error("the record came back changed")
	}
	damaged := strings.Replace(o.Annotations[Annotation], `"packed":"H4sI`, `"packed":"AAAA`, 1)
	if got := Read(annotated("ns", "x", damaged)); !cmp.Equal(Record{}, got) {
		t.Errorf("a damaged record has %d fields", len(got.Fields))
	}
}

func TestAnObjectWithNoRoomIsRefusedUnlessNothingWasResolved(t *testing.T) {
	o := annotated("ns", "x", stored)
	o.Annotations["large"] = strings.Repeat("x", 255<<10)
	err := Write(o, Record{Fields: []Entry{{At: "spec.x", Values: []string{"7"}}}})
	if !strings.HasPrefix(fmt.Sprint(err), "spec.x: ") || o.Annotations[Annotation] != stored {
		t.Errorf("got %v and %s", err, o.Annotations[Annotation])
	}
	err = Write(o, Record{Fields: []Entry{{At: "spec.x", Values: []string{"7"}, Origin: Literal}}})
	if err != nil || len(o.Annotations) != 1 {
		t.Errorf("got %v and %d annotations", err, len(o.Annotations))
	}
}
