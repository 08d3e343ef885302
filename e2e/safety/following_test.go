package safety

import "fmt"

const following = `annotations: {typedref.github.io/follow: "true"}`

func followingNeverReplaces(s site) {
	s.apply("region", "code: NORTH").WaitReady(s.t)
	spec := "zoneRef: {name: " + s.name("region") + "}"
	o := s.applyWith("zoned", following, "", spec)
	s.arrives(o, `zone="NORTH"`)

	s.apply("region", "code: SOUTH")
	o.WaitCondition(s.t, "References", "False", "spec.forProvider.zone: the reference gives SOUTH",
		"keeps NORTH", "delete this object and create it again")
	s.applyWith("zoned", following, "", spec+", note: edited")
	s.arrives(o, `zone="NORTH"`, `note="edited"`)
	s.wantWrites(o, 2)

	s.delete(o)
	s.arrives(s.applyWith("zoned", following, "", spec), `zone="SOUTH"`)
}

// An Ownedlogin's ID is made of its owner.
func followingNeverNamesAnother(s site) {
	first := map[bool]int{true: 7100, false: 7200}[s.cluster]
	s.apply("owner", fmt.Sprintf("owner: %d, code: '%d'", first, first+1)).WaitReady(s.t)
	o := s.applyWith("owned", following, "", "ownerRef: {name: "+s.name("owner")+"}")
	s.arrives(o, fmt.Sprint("owner=", first+1))

	s.apply("owner", fmt.Sprintf("owner: %d, code: '%d'", first, first+2))
	o.WaitCondition(s.t, "References", "False", fmt.Sprint("spec.forProvider.owner: the reference gives ", first+2), "name another")
	s.arrives(o, fmt.Sprint("owner=", first+1))
	s.wantWrites(o, 1)
	s.delete(o)
}
