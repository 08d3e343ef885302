package number

// The Terraform SDK takes an integer only as an int, and one of 32 bits would cut
// an ID short. The compiler's error shows this constant's name.
const typedrefNeedsA64BitGOARCH = 1<<63 - 1

const _ int = typedrefNeedsA64BitGOARCH
