"""The causes that the judge finds by itself, because they lie between objects or are what no policy explains."""

OWN_CAUSES = {
    "cascade": (
        "Follows the replacement of another object.\n\n"
        "The expression is worked out again with the other object's stored values. If that gives the stored value, "
        "nothing else changed: the finding takes the other's verdict and is cured there."
    ),
    "changed": "A known value changes and no policy explains it, so the replacement is genuine.",
    "deposed": (
        "A create_before_destroy replacement stopped half-way, and this plan destroys the old object.\n\n"
        "The plan no longer shows why it was replaced, so this is unproven unless the type is disposable."
    ),
    "edited": (
        "The value is unknown, but the known parts of its expression no longer fit the stored value.\n\n"
        'Changing "blue-${timestamp()}" to "green-${timestamp()}" leaves no trace in a plan. It is genuine.'
    ),
    "move": (
        "The object is destroyed and created again under another address.\n\n"
        "Renames, moves into modules, count to for_each, changed keys and shifted indexes. Two objects are paired "
        "only if every argument agrees on both sides and no other pairing does. If several would do, or if two claim "
        "the same cloud name but differ, the finding is unproven."
    ),
    "new-upstream": "Refers to an object that this plan creates, so the replacement is genuine.",
    "no-difference": "The provider names a forcing path that shows no difference, or names none. Unproven.",
    "omitted": (
        "The state holds a value for an argument that the configuration does not set.\n\n"
        "Someone may have taken the argument out on purpose, so without further evidence this is unproven."
    ),
    "requested": "-replace named the object.",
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
