"""Indexing, the conditional, logic, and the functions that see their arguments' errors."""

from tfguard.plan.values import UNKNOWN
from tfguard.trace import numbers
from tfguard.trace.conversion import convert, number, text, truth
from tfguard.trace.types import ANY, Inexact, Invalid, unify
from tfguard.trace.values import Failure, Mapping, Null, Sequence, Typed, type_of, wholly_known


def pick(container: Typed, key: Typed) -> Typed:
    if container is UNKNOWN:
        return UNKNOWN
    if isinstance(container, Mapping) and text(key) in container:
        return container[text(key)]
    if isinstance(container, Sequence) and 0 <= (position := numbers.whole(number(key))) < len(container):
        return container[position]
    raise Invalid


def conditional(condition: Typed, yes: Typed, no: Typed) -> Typed:
    chosen = yes if truth(condition) else no
    types = [type_of(yes), type_of(no)]
    if ANY in types:
        return convert(chosen, next((type for type in types if type != ANY), ANY))
    return convert(chosen, unify(types))


def logic(deciding: bool, *operands: Typed) -> bool:
    """`||` is decided by a true operand and `&&` by a false one, whatever becomes of the other."""
    if any(isinstance(operand, Null) for operand in operands):
        raise Inexact
    sound = [operand for operand in operands if not isinstance(operand, Failure)]
    truths = [truth(operand) for operand in sound if operand is not UNKNOWN]
    if len(sound) < len(operands) and any(operand.type != ANY for operand in operands if isinstance(operand, Failure)):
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
