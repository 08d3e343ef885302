package template

// An Evaluation is what plain upjet does with text on one of its ways to Terraform.
type Evaluation int

// The evaluations.
const (
	Nothing Evaluation = iota
	// Calls is for a string that calls a function, in the SDKv2 client.
	Calls
	// Everything is for every string and key, in the CLI.
	Everything
)

// Gave reports whether a text used to arrive as it is now meant.
func (e Evaluation) Gave(text, meant string) bool {
	if e == Everything {
		return gives(text, meant)
	}
	return !e.Changed(text)
}

// Changed reports whether a text was taken without an error, and another was made of it.
func (e Evaluation) Changed(text string) bool {
	return (e == Calls && CallsFunction(text)) || (e == Everything && wasChanged(text))
}
