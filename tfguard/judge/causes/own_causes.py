"""The causes that the judge finds by itself, because they lie between objects or are what no policy explains."""

OWN_CAUSES = {
    "cascade": (
        "Follows the replacement of another object.\n\n"
        "The expression is worked out again with the other object's stored values. If that gives the stored value, "
        "nothing else changed: the finding takes the other's verdict and is fixed there."
    ),
    "changed": (
        "A known value differs, and nothing shows that the difference is harmless. Genuine.\n\n"
        "Where history or another input accounts for it, the finding names the commit, the upgrade or the flag."
    ),
    "deposed": (
        "A create_before_destroy replacement stopped half-way, and this plan destroys the old object.\n\n"
        "The plan no longer shows why it was replaced, so this is unproven unless the type is disposable."
    ),
    "destroy": (
        "The object is destroyed or forgotten, and is paired with no new one.\n\n"
        "Genuine, unless the plan creates or imports an object of the same kind: that may be the same object, so it "
        "is unproven."
    ),
    "edited": (
        "The value is unknown, but the known parts of its expression no longer fit the stored value.\n\n"
        'Changing "blue-${timestamp()}" to "green-${timestamp()}" leaves no trace in a plan. It is genuine.'
    ),
    "empty-form": (
        "Both sides are empty, in different ways, such as no block and a block of empty values. Avoidable.\n\n"
        "It is genuine if one empty block takes the place of another, or if history shows the edit."
    ),
    "import": "This plan imports the object, and the configuration says something else than the cloud. Avoidable.",
    "made-with": (
        "The argument only says how the object was first made, as create_mode does. Unproven.\n\n"
        "Naming another snapshot or source is how a restore is asked for, and is genuine."
    ),
    "move": (
        "The object is destroyed and created again under another address.\n\n"
        "Renames, moves into modules, count to for_each, changed keys and shifted indexes. Two objects are paired "
        "only if their arguments agree and no other pairing does. If several would do, or if two claim "
        "the same cloud name but differ, the finding is unproven."
    ),
    "never-asked": (
        "No commit ever asked for the stored value. Unproven.\n\n"
        "The whole history is there, the value comes from tracked text alone, and no revision gives the stored one."
    ),
    "new-result": (
        "A data source that nobody edited has read a new result from outside the repository. Avoidable.\n\n"
        "That nobody edited it must show in the state of a saved plan, or in the repository's whole history."
    ),
    "new-upstream": "Refers to an object that this plan creates, so the replacement is genuine.",
    "no-difference": "The provider names a forcing path that shows no difference, or names none. Unproven.",
    "omitted": (
        "The state holds a value for an argument that the configuration does not set, or leaves empty.\n\n"
        "Someone may have taken the argument out on purpose, so without further evidence this is unproven."
    ),
    "order": "A list holds the same elements in another order, and no edit to it is found. Unproven.",
    "other-identifier": (
        "The argument refers to one identifier of an object, and the state holds another of that same object.\n\n"
        "Avoidable if no commit ever referred to the stored one, and unproven without the whole history."
    ),
    "own-id": "The object's own ID holds the configured value and not the stored one, and no edit is found. Unproven.",
    "provider-upgrade": "The argument was never edited, and the lock file shows an upgrade of its provider. Avoidable.",
    "requested": "-replace named the object, the plan is a destroy plan, or a removed block has destroy = true.",
    "taint": (
        "The object is tainted, usually by a create that failed while waiting.\n\n"
        "Terraform names no forcing path for a tainted object, so the finding is unproven if an argument changed too."
    ),
    "trigger": "replace_triggered_by names something that changes. If that is replaced, the finding takes its verdict.",
    "unknown-action": "The plan holds an action that tfguard has never seen, so it may destroy the object. Unproven.",
    "unknown-value": "The value is not known until apply, and its origin says nothing about it. Unproven.",
    "updated-upstream": (
        "Refers to a value that an update of another object makes unknown or changes.\n\n"
        "Genuine for a changed argument, or a result such as a version that each update changes; otherwise unproven."
    ),
}
