"""A remedy says what to do. A candidate is one way to do it in the user's files, and a patch is made of those."""

from msgspec import Struct

from tfguard.fixes.edit.operations import Operations
from tfguard.judge.assessment import Cause
from tfguard.plan.values import AttributePath


class Candidate(Struct, frozen=True):
    """One candidate edit. With no operations, it waits for the edit of another cause."""

    summary: str
    operations: Operations
    masking: bool = False
    keeps_values: bool = False
    """It changes no value, so whatever still differs afterwards was there all along."""
    from_state: bool = False
    """It writes something that is true of this stack alone: a stored value, an instance's key, an order."""
    reorders: bool = False
    """It puts the items of a list that instances are counted over back at their indexes."""
    guessed: bool = False
    """Nothing shows that it is the right edit but that the object is kept with no further one."""
    forgets: bool = False
    """It leaves the object in place, and takes it out of the state."""
    unorders: bool = False
    """Something no longer waits for another change."""
    paths: tuple[AttributePath, ...] = ()
    """The arguments that it is meant to change, beside the one that forces the replacement."""
    takes_back: frozenset[str] = frozenset()
    """The other objects that are no longer destroyed, or no longer created, once it is made. Its summary names them."""


class Choice(Struct, eq=False):
    """The candidates that are left for one cause of one object's removal. The first is the one being tried."""

    address: str
    """The object's address in the state."""
    path: AttributePath
    candidates: list[Candidate]
    cause: Cause | None = None
    failure: str = ""
    """Why the last candidate was given up."""
    forcing: AttributePath = ()
    """The forcing path that `path` lies in."""

    @property
    def current(self) -> Candidate:
        return self.candidates[0]

    def advance(self, failure: str) -> None:
        self.candidates.pop(0)
        self.failure = failure or self.failure
