package suggest

// Points are log-odds against "the field is no reference", which has none.
const (
	// How the field is named.
	forID         = 1.5  // disk_id, disk_arn
	forLabel      = -0.5 // disk_name
	forNoKey      = -1.5 // disk
	forPlainValue = -5.0 // policy, which is seldom a policy's name
	forBlockStem  = -2.0 // disk { id }

	// How well the kind's name fits.
	forWholeName   = 3.0  // The field and its surroundings hold all its words.
	perStemWord    = 3.0  // Each word after the first that ends the stem.
	perLooseWord   = 2.0  // Each word that is elsewhere in the field.
	perBlockWord   = 1.5  // Each word that is in a block's name.
	perMissingWord = -0.8 // Each word that is nowhere.
	perQualifier   = -0.4 // Each word of the field that the kind lacks.
	forInitials    = -1.5
	forInnerMatch  = -3.5 // The stem is not the end of the kind's name.

	// Where the kind stands.
	forFamily       = 2.5
	perSharedWord   = 0.7
	forAncestor     = 1.0
	forKnownParent  = 2.0  // Another field points at the kind's parent.
	forSharedScope  = 1.5  // The resource is in the place where the kind is named.
	forOthersTrait  = -0.5 // A device_role is for devices.
	forOtherVersion = -0.5
	perLogUser      = 1.1
	perLogRelative  = 0.4
	forSelf         = -1.5
	forCycle        = -3.5 // The kind cannot exist before the resource does.
	forLink         = -5.0 // It takes the same field, so it only uses the thing.
	// A kind of another family that is named only in part may fit by chance: the
	// more so, the more kinds there are, and the more of them end in that word.
	perLogKind     = -0.2
	fewKinds       = 30
	perLogNamesake = -0.6

	// What the kind can give.
	forOwnKey     = 0.7
	forAssumedKey = -2.5

	// Evidence other than the kind's name.
	forNickname  = 3.5
	forOwner     = 2.0
	forExport    = -1.0
	forPrincipal = 1.0 // owner, for a user
	forDescribed = 2.0 // The field's description says so too.
)
