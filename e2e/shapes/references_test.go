package shapes

import (
	"fmt"
	"strings"
)

// A filled object gets its fields from the Probe and the Gadget of its site, which are PROBE and GADGET here.
type filled struct {
	forProvider string
	references  map[string]string
	vendor      map[string]string
}

func filledSamples() map[string]filled {
	const quota, pin = "[{GADGET, attribute: quota}]", "[{PROBE, attribute: pin}]"
	return map[string]filled{
		"Probe": {
			forProvider: "webhook: [{url: a}], widget: [{title: own}]",
			references: map[string]string{
				"address1":                      "[{PROBE, attribute: address1}], format: '${file(%q)}'",
				"seats":                         quota,
				"widget[0].chart[0].monitor_id": quota,
				"pin":                           "[{PROBE, attribute: serial}]",
				"phrase":                        "[{PROBE, attribute: phrase}, {GADGET, attribute: quota}], format: '%s-%s'",
				"options.tokenId":               "[{PROBE, attribute: options.tokenId}]",
				"webhook[0].settings[user]":     "[{PROBE, attribute: 'webhook[1].settings[a.b]'}]",
			},
			vendor: map[string]string{
				"address1": `"${file(\"one\")}"`, "seats": "[" + odd + "]", "pin": "9007199254740555", "phrase": `"hush-phrase-` + odd + `"`,
				"widget":  `[{"chart":[{"live":false,"monitor_id":` + odd + `}],"title":"own"}]`,
				"options": `[{"enabled":false,"note":"","token_id":9007199254741333}]`,
				"webhook": `[{"settings":{"user":"hush-dot"},"url":"a"}]`,
			},
		},
		"Gadget": {
			forProvider: "anything: {own: 1}, layout: {cells: [{tag: a}]}",
			references: map[string]string{
				"quota": quota, "layout.cells[0].row": quota, "anything.given": "[{PROBE, attribute: address1}]",
				"codes": "[{PROBE, attribute: pin}, {GADGET, attribute: quota}]", "pin": pin,
			},
			vendor: map[string]string{
				"quota": odd, "layout": `{"cells":[{"row":` + odd + `,"tag":"a"}],"title":null}`, "anything": `{"given":"one","own":1}`,
				"codes": "[9007199254741111," + odd + "]", "pin": "9007199254741111",
			},
		},
	}
}

// filledManifest takes the name of the kind's sample.
func (s site) filledManifest(kind, name string, is filled) string {
	route, _, _ := strings.Cut(name, "-")
	targets := strings.NewReplacer("PROBE", "kind: Probe, name: "+route+"-probe", "GADGET", "kind: Gadget, name: "+route+"-gadget")
	var references []string
	for field, from := range is.references {
		references = append(references, fmt.Sprintf("{field: %q, from: %s}", field, targets.Replace(from)))
	}
	manifest := s.manifest(kind, name+"-filled", is.forProvider)
	return strings.Replace(manifest, "spec: {", "spec: {references: ["+strings.Join(references, ", ")+"], ", 1)
}
