package graph

import "slices"

// markCycles marks the links on which resources wait for each other for ever.
// A resource that only waits for such a cycle is not part of it.
func markCycles(links []link) {
	stuck := stuckLinks(links)
	next, previous := map[node][]node{}, map[node][]node{}
	for _, l := range stuck {
		next[l.from], previous[l.to] = append(next[l.from], l.to), append(previous[l.to], l.from)
	}
	// Two nodes are in one component when each can be reached from the other.
	component := map[node]int{}
	for i, l := range stuck {
		if component[l.from] > 0 {
			continue
		}
		before := reach(previous, l.from)
		for n := range reach(next, l.from) {
			if before[n] {
				component[n] = i + 1
			}
		}
	}
	for _, l := range stuck {
		if component[l.from] == component[l.to] {
			l.cycle = component[l.from]
		}
	}
}

// stuckLinks settles required references until no more can be. One is settled
// when any of its kinds waits for nothing, so an anyOf with a way out is free.
func stuckLinks(links []link) []*link {
	var open []*link
	for i, l := range links {
		if l.field.waits {
			open = append(open, &links[i])
		}
	}
	for {
		waiting, settled := map[node]bool{}, map[*source]bool{}
		for _, l := range open {
			waiting[l.from] = true
		}
		for _, l := range open {
			if !waiting[l.to] {
				settled[l.field] = true
			}
		}
		if len(settled) == 0 {
			return open
		}
		open = slices.DeleteFunc(open, func(l *link) bool { return settled[l.field] })
	}
}

func reach(edges map[node][]node, start node) map[node]bool {
	seen := map[node]bool{start: true}
	for queue := []node{start}; len(queue) > 0; queue = queue[1:] {
		for _, n := range edges[queue[0]] {
			if !seen[n] {
				seen[n], queue = true, append(queue, n)
			}
		}
	}
	return seen
}
