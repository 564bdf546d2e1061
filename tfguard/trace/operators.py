"""Indexing, the conditional, logic, and the functions that see their arguments' errors."""

from tfguard.plan.values import UNKNOWN
from tfguard.trace import numbers
from tfguard.trace.conversion import convert, number, text, truth
from tfguard.trace.typed_values import Failure, Mapping, Null, Sequence, Typed, type_of, wholly_known
from tfguard.trace.types import ANY, BOOL, Inexact, Invalid, unify


def pick(container: Typed, key: Typed) -> Typed:
    if container is UNKNOWN:
        return UNKNOWN
    if isinstance(container, Mapping) and text(key) in container:
        return container[text(key)]
    if isinstance(container, Sequence) and 0 <= (position := numbers.whole(number(key))) < len(container):
        return container[position]
    raise Invalid


def conditional(condition: Typed, yes: Typed, no: Typed) -> Typed:
    types = [type_of(yes), type_of(no)]
    type = next((type for type in types if type != ANY), ANY) if ANY in types else unify(types)
    try:
        return convert(yes if truth(condition) else no, type)
    except Invalid:
        return Failure(ANY if Failure() in (yes, no) else type)


def logic(deciding: bool, *operands: Typed) -> bool:
    """`||` is decided by a true operand and `&&` by a false one, whatever becomes of the other."""
    if any(isinstance(operand, Null) for operand in operands):
        raise Inexact
    sound = [operand for operand in operands if not isinstance(operand, Failure)]
    truths = [truth(operand) for operand in sound if operand is not UNKNOWN]
    if any(isinstance(operand, Failure) and operand.type not in (ANY, BOOL) for operand in operands):
        raise Inexact
    if deciding in truths:
        return deciding
    if len(truths) < len(sound):
        raise Inexact
    if len(sound) < len(operands):
        raise Invalid
    return not deciding


def try_(*attempts: Typed) -> Typed:
    for attempt in attempts:
        if can(attempt):
            return attempt
    raise Invalid


def can(attempt: Typed) -> bool:
    if not wholly_known(attempt):
        raise Inexact
    return not isinstance(attempt, Failure)
