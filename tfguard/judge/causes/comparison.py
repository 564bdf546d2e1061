"""Compare a stored object with its planned one: apply the policies' normalisations, then judge what is left."""

import copy
from collections.abc import Callable, Iterator, Sequence
from functools import partial

import jsonpatch
from msgspec import Struct
from msgspec.structs import replace

from tfguard.errors import TfguardError
from tfguard.judge.assessment import Cause, worst
from tfguard.judge.causes import plan_evidence
from tfguard.plan.model import Change
from tfguard.plan.values import UNKNOWN, AttributePath, Value, at, equal, is_inside, is_known, is_reordering, leaves
from tfguard.policy import Answer, Difference, Origin, Policy, Verdict
from tfguard.providers.resource_types import row_of

CHANGED = "differs from the stored value, and cannot be changed in place"


class Subject(Struct, frozen=True):
    """The two sides of one object, and how to learn more about them."""

    address: str
    type: str
    before: Value
    after: Value
    origin: Callable[[Value, AttributePath], Origin]
    """Takes the planned object and a path into it."""
    upstream: Callable[[Difference, bool], list[Cause]] = lambda difference, known: []
    """What other changes, or an edit hidden behind an unknown value, have to do with a difference."""
    imported: bool = False
    last_applied: Value = None

    @property
    def local(self) -> bool:
        """No server has a say in the stored values: they are what the configuration once said."""
        return self.type.startswith(("random_", "null_", "terraform_", "tls_", "time_", "local_"))


class Comparison:
    """Asks the policies about each forcing path of one object, and gives the causes of what differs."""

    def __init__(self, subject: Subject, policies: Sequence[Policy]) -> None:
        self._subject = subject
        self._policies = policies
        self._after = subject.after
        self._answers: dict[AttributePath, list[tuple[Policy, Answer]]] = {}
        self._reordered: dict[AttributePath, bool] = {}

    def causes(self, paths: Sequence[AttributePath]) -> list[Cause]:
        """At least one cause for each path, except that one normalisation may settle several."""
        unchanged = {path for path in paths if self._settled(path)}
        found = [cause for path in paths for cause in self._normalise(path)]
        normalised = [cause.path for cause in found]
        for path in paths:
            left = list(self._judge(path)) if path in unchanged or not self._settled(path) else []
            if not left and not self._settled(path) and not any(is_inside(done, path) for done in normalised):
                left = [self._cause(self._difference(path), "unknown-value", _PROVIDER_DECIDES)]
            found += left
        # Each element of a reordered list leads to the same cause.
        reordered = {cause.path: cause for cause in found if cause.policy == "order"}
        return [cause for cause in found if cause.policy != "order" or reordered[cause.path] is cause]

    def proves_same(self, path: AttributePath) -> bool:
        proofs = list(self._normalise(path))
        return self._settled(path) and all(proof.verdict is Verdict.SPURIOUS for proof in proofs)

    def _settled(self, path: AttributePath) -> bool:
        return equal(at(self._subject.before, path), at(self._after, path))

    def _normalise(self, path: AttributePath) -> Iterator[Cause]:
        unused = list(self._policies)
        while not self._settled(path):
            difference, answers = self._difference(path), []
            for policy, answer in _ask(unused, difference):
                if not answer.patch:
                    answers.append((policy, answer))
                elif self._apply(policy, answer, difference):
                    unused.remove(policy)
                    yield replace(self._cause(difference, policy.name, answer, policy), patch=answer.patch)
                    break
            else:
                self._answers[path] = answers
                for step in _parts(difference.stored, difference.planned):
                    yield from self._normalise((*path, step))
                return

    def _apply(self, policy: Policy, answer: Answer, difference: Difference) -> bool:
        try:
            touched = {op[end].split("/")[1] for op in answer.patch for end in ("path", "from") if end in op}
            after = self._after | {name: copy.deepcopy(self._after[name]) for name in touched if name in self._after}
            jsonpatch.apply_patch(after, copy.deepcopy(list(answer.patch)), in_place=True)
        except Exception as error:
            raise _crash(policy, difference, error) from None
        old, new = ({name: side.get(name) for name in touched} for side in (self._after, after))
        unknown, still = ({path for path, value in leaves(side) if value is UNKNOWN} for side in (old, new))
        if old == new or (len(still) < len(unknown) and not self._all_omitted(difference, unknown - still)):
            return False
        self._after = after
        self._answers.clear()
        return True

    def _judge(self, path: AttributePath, nested: bool = False) -> Iterator[Cause]:
        difference = self._difference(path)
        if nested and difference.planned is UNKNOWN and difference.origin.omitted:
            return  # The provider fills it in on any new object, so it is an effect and no cause.
        answers = self._answers.get(path)
        if answers is None:
            answers = [(policy, answer) for policy, answer in _ask(self._policies, difference) if not answer.patch]
        if (difference.imported and is_known(difference.planned)) or any(it.name == "drift" for it, _ in answers):
            # A built-in policy only guesses at what an import or the refresh shows.
            answers = [item for item in answers if item[1].verdict is Verdict.AVOIDABLE or not item[0].builtin]
        found = [self._cause(difference, policy.name, answer, policy) for policy, answer in answers]
        verdict = worst(cause.verdict for cause in found)
        found = [cause for cause in found if cause.verdict is verdict][:1]

        unknown = {inner for inner, value in leaves(difference.planned, path) if value is UNKNOWN}
        known = difference.planned is not UNKNOWN and self._all_omitted(difference, unknown)
        if difference.leaf:
            upstream = self._subject.upstream(difference, known)
            if upstream and known:
                found = []  # A known value that follows another change is that change's matter.
            yield from [*upstream, *found] or [self._fallback(difference, known)]
        elif found and known:
            yield from found
        else:
            for step in _parts(difference.stored, difference.planned):
                yield from self._judge((*path, step), nested=True)

    def _fallback(self, difference: Difference, known: bool) -> Cause:
        if equal(difference.stored, difference.planned):
            text = "forces the replacement, but the plan shows no difference in it (it may be write-only)"
            return self._cause(difference, "no-difference", difference.unproven(text))
        if difference.imported and (known or difference.origin.omitted):
            return self._cause(difference, "import", plan_evidence.imported(difference))
        if known and not self._subject.local and (cause := self._by_plan_evidence(difference)):
            return cause
        if difference.origin.omitted and not self._subject.local:
            if difference.planned is UNKNOWN:
                return self._cause(difference, "unknown-value", _PROVIDER_DECIDES)
            text = "is not set in the configuration: the plan cannot show whether it was taken out or never stated"
            return self._cause(difference, "omitted", difference.unproven(text, difference.pin()))
        if not known:
            text = "is not known until apply, and tfguard cannot tell whether it will change"
            return self._cause(difference, "unknown-value", difference.unproven(text))
        return self._cause(difference, "changed", difference.genuine(CHANGED))

    def _by_plan_evidence(self, difference: Difference) -> Cause | None:
        around = (difference.path[:length] for length in range(1, len(difference.path) + 1))
        if path := next(filter(self._is_reordered, around), None):
            whole = self._difference(path)
            return self._cause(whole, "order", plan_evidence.reordered(whole))
        if answer := plan_evidence.empty_forms(difference):
            return self._cause(difference, "empty-form", answer)
        if answer := plan_evidence.made_with(difference):
            return self._cause(difference, "made-with", answer)
        if answer := plan_evidence.in_own_id(difference):
            return self._cause(difference, "own-id", answer)
        if plan_evidence.is_emptied(difference) and not difference.origin.omitted:
            text = "is empty in the configuration: the plan cannot show whether it was emptied or never stated"
            return self._cause(difference, "omitted", difference.unproven(text, difference.pin()))
        return None

    def _is_reordered(self, path: AttributePath) -> bool:
        if path not in self._reordered:
            self._reordered[path] = is_reordering(at(self._subject.before, path), at(self._after, path))
        return self._reordered[path]

    def _all_omitted(self, difference: Difference, paths: set[AttributePath]) -> bool:
        return all(difference.trace(path).omitted for path in paths)

    def _difference(self, path: AttributePath) -> Difference:
        subject, stored, planned = self._subject, at(self._subject.before, path), at(self._after, path)
        return Difference(
            address=subject.address,
            type=subject.type,
            path=path,
            before=subject.before,
            after=self._after,
            stored=stored,
            planned=planned,
            attribute=".".join(step for step in path if isinstance(step, str)),
            trace=partial(subject.origin, self._after),
            leaf=not _parts(stored, planned),
            imported=subject.imported,
            last_applied=subject.last_applied,
            birth=has_trait(subject.type, path, "birth"),
        )

    def _cause(self, difference: Difference, name: str, answer: Answer, policy: Policy | None = None) -> Cause:
        # Only a patch proves sameness, and only the operator requests a replacement.
        unfounded = answer.verdict is Verdict.REQUESTED or (answer.verdict is Verdict.SPURIOUS and not answer.patch)
        return Cause(
            policy=name,
            verdict=Verdict.UNPROVEN if unfounded else answer.verdict,
            explanation=answer.explanation,
            path=difference.path,
            stored=difference.stored,
            planned=difference.planned,
            after=difference.after,
            remedies=answer.remedies,
            plain=(policy.description.partition("\n")[0].rstrip(".") or f"is explained by {name}") if policy else "",
        )


def has_trait(type: str, path: AttributePath, trait: str) -> bool:
    """Whether the type's row gives the trait to the argument at the path, or to one around it."""
    row = row_of(type)
    return row is not None and any(is_inside(path, outer) for outer in row.paths_with(trait))


def same_value(change: Change, before: Value, after: Value, path: AttributePath, policies: Sequence[Policy]) -> bool:
    """Whether the policies prove that two objects of this change's type mean the same at the path."""
    subject = Subject(change.address, change.type, before, after, origin=lambda after, path: Origin())
    return Comparison(subject, policies).proves_same(path)


_PROVIDER_DECIDES = Answer(Verdict.UNPROVEN, "is left to the provider, which will not know it until apply")


def _parts(stored: Value, planned: Value) -> list[str] | list[int]:
    """The keys or positions at which two like containers differ."""
    if isinstance(stored, dict) and isinstance(planned, dict):
        return [key for key in sorted(stored | planned) if not equal(stored.get(key), planned.get(key))]
    if isinstance(stored, list) and isinstance(planned, list) and len(stored) == len(planned):
        if len(planned) > 1 and any(item is UNKNOWN for item in planned):
            return []  # In a set, an unknown element has no position to compare by.
        return [index for index, item in enumerate(stored) if not equal(item, planned[index])]
    return []


def _ask(policies: Sequence[Policy], difference: Difference) -> Iterator[tuple[Policy, Answer]]:
    for policy in tuple(policies):
        try:
            answer = policy.explain(difference)
            if not isinstance(answer, Answer | None):
                raise TypeError
        except (TfguardError, RecursionError):
            raise
        except (Exception, SystemExit) as error:
            raise _crash(policy, difference, error) from None
        if answer:
            yield policy, answer


def _crash(policy: Policy, difference: Difference, error: BaseException) -> TfguardError:
    """The exception's own message stays out: it may quote a secret."""
    place, frame = "", error.__traceback__
    while frame and (frame := frame.tb_next):
        place = f" at {frame.tb_frame.f_code.co_filename}:{frame.tb_lineno}"
    return TfguardError(
        f"the policy {policy.name} failed on {difference.address} with {type(error).__name__}{place}. "
        "Mend the policy or take it out."
    )
