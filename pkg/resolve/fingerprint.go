package resolve

// A fingerprint is a 64-bit FNV-1a hash of a field's place and references. It
// is spelt out here because hash/fnv would allocate, and it is stored, which
// rules out hash/maphash.
type fingerprint uint64

const (
	fnvOffset fingerprint = 14695981039346656037
	fnvPrime  fingerprint = 1099511628211
)

func fingerprintAt(path string, at []Step) fingerprint {
	f := fnvOffset.text(path)
	for _, step := range at {
		f = f.text(step.key).number(uint64(step.index))
	}
	return f
}

func (f fingerprint) text(s string) fingerprint {
	for i := range len(s) {
		f = (f ^ fingerprint(s[i])) * fnvPrime
	}
	return f.number(uint64(len(s)))
}

func (f fingerprint) number(n uint64) fingerprint {
	for shift := 0; shift < 64; shift += 8 {
		f = (f ^ fingerprint(byte(n>>shift))) * fnvPrime
	}
	return f
}

func (f fingerprint) pointer(p pointer) fingerprint {
	return f.text(p.kind).text(p.namespace).text(p.name)
}

func (f fingerprint) selection(s selection) fingerprint {
	var labels fingerprint // A sum, since maps have no order.
	for k, v := range s.labels {
		labels += fnvOffset.text(k).text(v)
	}
	if s.sameController {
		labels++
	}
	return f.text(s.kind).text(s.namespace).number(uint64(labels))
}

func (f fingerprint) hex() (digits [16]byte) {
	for i := range digits {
		digits[i] = "0123456789abcdef"[f>>(60-4*i)&0xf]
	}
	return digits
}

func (f fingerprint) String() string {
	digits := f.hex()
	return string(digits[:])
}

// mark returns an entry's From. A partial entry matches nothing, so the
// skipped target is looked for again.
func (f fingerprint) mark(partial bool) string {
	if partial {
		return "partial"
	}
	return f.String()
}
