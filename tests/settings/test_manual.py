import re

from msgspec.structs import astuple

from tests.support.tools import ROOT
from tfguard.settings.load import load_settings
from tfguard.settings.schema import IGNORABLE


def test_the_manual_shows_every_block_and_its_examples_load(tmp_path):
    manual = (ROOT / "docs/settings.md").read_text() + (ROOT / "docs/allows.md").read_text()
    (tmp_path / ".tfguard.hcl").write_text("".join(re.findall(r"(?s)```hcl\n(.*?)```", manual)))
    assert all(astuple(load_settings(tmp_path, "prod"))[:6])
    assert all(f"| `{name}` |" in manual for name in IGNORABLE)
