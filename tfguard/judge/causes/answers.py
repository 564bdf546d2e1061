"""The assessments made so far, which later ones build on."""

from tfguard.judge.assessment import Assessment
from tfguard.plan.model import Change
from tfguard.policy import Verdict

Question = tuple[Change, str | None]
"""What is behind this change; or behind the difference in just this one of its arguments."""


class Unanswered(Exception):
    """These must be answered first. A cascade can be deeper than Python's stack, so it is not recursed into."""

    def __init__(self, questions: list[Question]) -> None:
        self.questions = questions


class Answers:
    """The judge writes here, and whatever follows a value upstream only reads."""

    def __init__(self) -> None:
        self.given: dict[Question, Assessment] = {}
        self.begun: set[Question] = set()

    def to(self, questions: list[Question]) -> list[Assessment]:
        if missing := [question for question in questions if question not in self.begun]:
            raise Unanswered(missing)
        # A question that is begun and has no answer can only come back through a reference cycle.
        return [self.given.get(question) or _in_a_cycle(question[0]) for question in questions]


def _in_a_cycle(change: Change) -> Assessment:
    return Assessment(change, "replace", Verdict.UNPROVEN, change.address)
