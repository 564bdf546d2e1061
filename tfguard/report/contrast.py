"""Two values side by side: what differs is marked, and what they share is cut to fit."""

import re
from difflib import SequenceMatcher
from typing import NamedTuple

from tfguard.report.escaping import printable

_MOST_TOKENS = 300
"""Matching takes quadratic time, so a longer stretch counts as one difference."""
_LEAST_CUT = 8
_MOST_AT_A_GLANCE = 56
_TOKEN = re.compile(r"\(known after apply\)|\\u\w{4}|\\.|[^\W_]{1,20}|.")


class Piece(NamedTuple):
    stored: str
    planned: str

    @property
    def differs(self) -> bool:
        return self.stored != self.planned


def contrast(stored: str, planned: str, width: int) -> list[Piece]:
    if any(text != text.strip(" ") or not text for text in (stored, planned)):
        stored, planned = f'"{stored}"', f'"{planned}"'
    pieces = _pieces(printable(stored), printable(planned))
    for context in (width, 32, 24, 16, 8):
        fitted = [_shorten(piece, context, index > 0) for index, piece in enumerate(pieces)]
        if _length(fitted) <= width:
            return fitted
    # They cannot all be shown, so the first differences get enough around them to be understood.
    return _cut([_shorten(piece, width // 4, index > 0) for index, piece in enumerate(pieces)], width)


def at_a_glance(stored: str, planned: str) -> str | None:
    """`old → new`, if both are so short and so unlike that nobody needs them one above the other."""
    if len(stored) + len(planned) > _MOST_AT_A_GLANCE or stored.casefold().split() == planned.casefold().split():
        return None
    return " → ".join(text if text and text == text.strip() else f'"{text}"' for text in (stored, planned))


def _pieces(stored: str, planned: str) -> list[Piece]:
    left, right = _TOKEN.findall(stored), _TOKEN.findall(planned)
    head = _shared(left, right)
    tail = _shared(left[head:][::-1], right[head:][::-1])
    old, new = left[head : len(left) - tail], right[head : len(right) - tail]
    spans = [(0, len(old), 0, len(new))]
    if max(len(old), len(new)) <= _MOST_TOKENS and (matcher := SequenceMatcher(None, old, new, False)).ratio() > 0.3:
        spans = [opcode[1:] for opcode in matcher.get_opcodes()]
    middle = [part for a, b, c, d in spans for part in _letters("".join(old[a:b]), "".join(new[c:d]))]
    start, end = "".join(left[:head]), "".join(left[len(left) - tail :])
    merged: list[Piece] = []
    for piece in (Piece(start, start), *middle, Piece(end, end)):
        if merged and merged[-1].differs == piece.differs:
            merged[-1] = Piece(merged[-1].stored + piece.stored, merged[-1].planned + piece.planned)
        elif any(piece):
            merged.append(piece)
    return merged


def _shared(left: list[str], right: list[str]) -> int:
    """How many tokens both begin with."""
    pairs = enumerate(zip(left, right, strict=False))
    return next((index for index, (one, other) in pairs if one != other), min(len(left), len(right)))


def _letters(stored: str, planned: str) -> list[Piece]:
    """A word that differs only in case is marked letter by letter."""
    if len(stored) == len(planned) <= 100 and stored != planned and stored.lower() == planned.lower():
        return list(map(Piece, stored, planned))
    return [Piece(stored, planned)]


def _shorten(piece: Piece, context: int, follows: bool) -> Piece:
    """Keeps the ends that touch a difference, and the value's last words, which name the thing."""
    text = piece.stored
    if piece.differs or len(text) <= (2 * context if follows else context) + _LEAST_CUT:
        return piece
    start, end = text[:context] if follows else "", text[-context:]
    # Cut between words, or between the segments of a path.
    if first := re.match(r".*?/|.* ", start):
        start = first[0]
    if last := re.search(r"[/ ].+", end):
        end = last[0]
    return Piece(f"{start}…{end}", f"{start}…{end}")


def _length(pieces: list[Piece]) -> int:
    return max(sum(len(piece.stored) for piece in pieces), sum(len(piece.planned) for piece in pieces))


def _cut(pieces: list[Piece], width: int) -> list[Piece]:
    if _length(pieces) <= width:
        return pieces
    kept: list[Piece] = []
    for piece in pieces:
        room = width - 1 - _length(kept)
        if max(map(len, piece)) > room:
            return [*kept, Piece(*(text[:room] + "…" if len(text) > room else text for text in piece))]
        kept.append(piece)
    return kept
