"""The comments that an edit must not lose."""

from bisect import bisect_left
from functools import lru_cache

from tfguard.fixes.edit.operations import Operations, Splice
from tfguard.hcl.native import leaves
from tfguard.hcl.syntax import File, Span


def comments_in(span: Span) -> list[str]:
    places = _comment_places(span.file)
    inside = places[bisect_left(places, (span.start, 0)) : bisect_left(places, (span.end, 0))]
    return [Span(span.file, start, end).text.strip() for start, end in inside]


def loses_a_comment(operations: Operations) -> bool:
    """Whether text with a comment in it gives way to text without. A removed argument takes its own along."""
    replacing = [item for item in operations if isinstance(item, Splice) and item.text]
    written = "".join(item.text for item in replacing)
    return any(comment not in written for item in replacing for comment in comments_in(item.span))


@lru_cache(maxsize=64)
def _comment_places(file: File) -> list[tuple[int, int]]:
    return [] if file.is_json else [(start, end) for kind, start, end in leaves(file.data) if kind == "comment"]
