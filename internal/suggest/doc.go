// Package suggest finds, from names, types and descriptions, the resource that an input
// most likely points at. It knows English and the habits of Terraform schemas,
// and no provider: what is particular to one is learnt from its own schema.
//
// A field goes through four stages:
//
//   - reading.go splits its name into a stem and a key: source_disk_ids is the
//     "id" of a "source disk". A name can have several readings.
//   - match.go finds the kinds that a stem can name, and gives each the
//     points of points.go. principal.go adds the kind that an owner is.
//   - source.go picks the attribute of the kind that holds the key.
//   - guess.go turns points into shares of one, with a share for "no
//     reference at all", and answers only when few kinds hold most of it.
//     reason.go words the answer.
//
// learn.go runs them once over the whole provider first, to see which kinds
// are widely used and which have a second name, and scope.go which are named
// within another. lookup.go adds the data sources, after the resources have
// their answers.
package suggest
