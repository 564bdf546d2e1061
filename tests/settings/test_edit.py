from pathlib import Path

import pytest

from tfguard.settings.edit import append_blocks, without_allows

FILE = Path(".tfguard.hcl")
ALLOW = 'allow "a.b" {\n  reason = "é } #"\n}\n'
PROTECT = 'protect "a.b" { reason = "r" }\n'


@pytest.mark.parametrize("count", [1, 3])
@pytest.mark.parametrize(
    "original", ["", PROTECT, f"\ufeff# équipe\n\n\n{PROTECT}\n", PROTECT.replace("\n", "\r\n"), "# only this\n"]
)
def test_taking_out_what_was_added_gives_the_same_bytes(tmp_path, original, count):
    file = tmp_path / FILE
    file.write_bytes(original.encode())
    append_blocks({file: [ALLOW] * count})
    assert without_allows(file, file.read_bytes(), range(100)) == original.encode()


@pytest.mark.parametrize(
    ("text", "line", "left"),
    [
        (f"{PROTECT}\n{ALLOW}\n{PROTECT}", 3, f"{PROTECT}\n{PROTECT}"),
        (f"{PROTECT}\n{ALLOW}{PROTECT}", 3, f"{PROTECT}\n{PROTECT}"),
        (f"{ALLOW}\n{PROTECT}", 1, PROTECT),
        (f"\ufeff{ALLOW}\n{PROTECT}", 1, f"\ufeff{PROTECT}"),
        (f"# why\n{ALLOW}# next\n", 2, "# why\n# next\n"),
        (f"{ALLOW.rstrip()} # why\n", 1, " # why\n"),
        (f"{ALLOW}\n{ALLOW}", 5, ALLOW),
        (PROTECT, 1, PROTECT),
    ],
)
def test_comments_and_neighbours_stay(text, line, left):
    assert without_allows(FILE, text.encode(), [line]) == left.encode()
