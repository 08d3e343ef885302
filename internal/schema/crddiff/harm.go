package crddiff

// A Harm is what a difference can do to those who use a CRD. A greater one is worse.
type Harm int

// The harms, from least to worst.
const (
	// Harmless needs nothing from anybody.
	Harmless Harm = iota
	// Misleads is for a client that reads something else than before.
	Misleads
	// Refuses is for a manifest that the API server no longer takes.
	Refuses
	// Loses is for what users wrote, and the API server now drops.
	Loses
	// Unreadable is for stored objects that can no longer be read.
	Unreadable
	// Endangers is for stored objects whose provider may now change or delete what it had to leave alone.
	Endangers
)

func (h Harm) String() string {
	return [...]string{
		"nothing breaks", "clients read something else", "manifests are refused", "stored values are lost", "stored objects cannot be read",
		"protected objects can be changed or deleted at the vendor",
	}[h]
}

// MarshalText gives JSON the words.
func (h Harm) MarshalText() ([]byte, error) {
	return []byte(h.String()), nil
}

func (h Harm) when(holds bool) Harm {
	if holds {
		return h
	}
	return Harmless
}
