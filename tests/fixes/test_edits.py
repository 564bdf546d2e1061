"""Edits as text in and text out."""

import json
import resource
import signal
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tfguard.errors import TfguardError
from tfguard.fixes.edit.layout import remove_line
from tfguard.fixes.edit.literals import literal
from tfguard.fixes.edit.operations import AddArgument, IgnorePath, RemoveItem
from tfguard.fixes.edit.splicing import apply_operations
from tfguard.fixes.remedies.embedded_json import in_layout_of
from tfguard.fixes.remedies.wrapping import replace_arguments
from tfguard.hcl.json_form import parse_json
from tfguard.hcl.native import parse_expression, parse_native
from tfguard.hcl.syntax import File, constant, elements
from tfguard.workdir.writes import write_all

seeded = settings(derandomize=True, deadline=None, max_examples=150)


def edit(text, operations, name="main.tf"):
    file = File(Path(name), text.encode(), Path(name))
    body = parse_json(file) if file.is_json else parse_native(file)
    return apply_operations(operations(body.blocks[0]))[file].decode()


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("r {}", "r {\n  lifecycle {\n    ignore_changes = [x]\n  }\n}"),
        ("r {\n    a = 1 # c\n}", "r {\n    a = 1 # c\n\n    lifecycle {\n        ignore_changes = [x]\n    }\n}"),
        ("r {\n  a = <<E\nt\nE\n}", "r {\n  a = <<E\nt\nE\n\n  lifecycle {\n    ignore_changes = [x]\n  }\n}"),
        ("r {\n  lifecycle {}\n}", "r {\n  lifecycle {\n    ignore_changes = [x]\n  }\n}"),
        ("r {\n  lifecycle { ignore_changes = [] }\n}", "r {\n  lifecycle { ignore_changes = [x] }\n}"),
        ("r {\n  lifecycle { ignore_changes = [a, ] }\n}", "r {\n  lifecycle { ignore_changes = [a, x, ] }\n}"),
        (
            "r {\n  lifecycle {\n    ignore_changes = [\n      a, # why\n    ]\n  }\n}",
            "r {\n  lifecycle {\n    ignore_changes = [\n      a, # why\n      x,\n    ]\n  }\n}",
        ),
        (
            "r {\n  lifecycle {\n    ignore_changes = [\n      # a\n    ]\n  }\n}",
            "r {\n  lifecycle {\n    ignore_changes = [\n      # a\n      x,\n    ]\n  }\n}",
        ),
    ],
)
def test_an_ignore_entry_is_merged_into_what_is_there(before, after):
    assert edit(before, lambda block: [IgnorePath(block, "x")]) == after


def test_a_new_argument_keeps_aligned_lines_aligned_and_leaves_others():
    def add(block):
        return [AddArgument(block, "longer", "2")]

    assert edit("r {\n  a  = 1 # c\n  bb = 1 # d\n}", add) == "r {\n  a      = 1 # c\n  bb     = 1 # d\n  longer = 2\n}"
    assert edit("r {\n  a = 1\n  bb = 1\n}", add) == "r {\n  a = 1\n  bb = 1\n  longer = 2\n}"


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_an_argument_can_go_while_another_comes(newline):
    def swap(block):
        return [remove_line(block.body.attributes["b"].span), AddArgument(block, "c", "3")]

    before, after = (f"r {{\n  a = 1\n  {line}\n}}".replace("\n", newline) for line in ("b = 2 # old", "c = 3"))
    assert edit(before, swap) == after


@pytest.mark.parametrize(
    ("listed", "gone", "after"),
    [
        ("[a, b, c]", [0], "[b, c]"),
        ("[a, b, c]", [1, 2], "[a]"),
        ("[a, b, c]", [0, 2], "[b]"),
        ("[\n    a, # x\n    b,\n  ]", [0], "[\n    b,\n  ]"),
    ],
)
def test_entries_leave_a_list_with_their_commas(listed, gone, after):
    def remove(block):
        attribute = block.body.attributes["depends_on"]
        return [RemoveItem(attribute, elements(attribute.expr)[number]) for number in gone]

    assert edit(f"r {{\n  depends_on = {listed}\n}}", remove) == f"r {{\n  depends_on = {after}\n}}"


@pytest.mark.parametrize(
    "body", [{}, {"//": "note"}, {"a": 1}, {"lifecycle": {}}, {"lifecycle": [{"ignore_changes": ["a"]}]}]
)
@pytest.mark.parametrize("indent", [None, 2])
def test_the_json_form_stays_json(body, indent):
    text = json.dumps({"resource": {"t": {"n": body}}}, indent=indent)
    edited = json.loads(edit(text, lambda block: [IgnorePath(block, 'm["k"]')], "main.tf.json"))["resource"]["t"]["n"]
    lifecycle = edited.pop("lifecycle")
    assert (lifecycle[0] if isinstance(lifecycle, list) else lifecycle)["ignore_changes"][-1] == 'm["k"]'
    assert edited == {key: value for key, value in body.items() if key != "lifecycle"}


def test_a_key_is_added_to_a_document_in_its_own_layout():
    written = '[{\n  "name": "a",\n  "cpu": 1\n}]\n'
    assert in_layout_of(written, '[{"cpu":1,"name":"a"}]', '[{"cpu":1,"name":"a","user":"0"}]') == (
        '[{\n  "name": "a",\n  "cpu": 1,\n  "user": "0"\n}]\n'
    )


def test_replace_never_turns_into_a_pattern_by_accident():
    assert replace_arguments("/subscriptions/A/x/y", "/subscriptions/a/x/y") == ("subscriptions/A/", "subscriptions/a/")
    assert replace_arguments("/Subscriptions/a/x", "/subscriptions/a/x") == ("Subscriptions/", "subscriptions/")
    assert replace_arguments("a.b", "$a") == (r"/^a\.b$/", "$$a")


awkward = st.text(st.sampled_from('$%{}"\\\n\r\t a~é😀\x00\u2028'), max_size=12)


def test_terraform_reads_back_every_written_string(project):
    texts = set()

    @seeded
    @given(awkward)
    def collect(text):
        texts.add(text)

    collect()
    texts = sorted(texts | {"$${", "$$${x}", "%%{", "${", "$"})
    project.write({"main.tf": f'output "o" {{\n  value = {literal(texts)}\n}}\n'.encode()}).apply()
    assert json.loads(project.terraform("output", "-json", "o").stdout) == texts
    read = [constant(parse_expression(literal(text))) for text in texts]
    assert [text for text, got in zip(texts, read, strict=True) if got not in (text, None)] == []


@seeded
@given(
    st.lists(
        st.sampled_from(["a = 1", "long_name = [\n1,\n]", "# note", "", "b {}", 'c = "}" // x', "/* { */"]), unique=True
    ),
    st.sampled_from(["\n", "\r\n"]),
)
def test_adding_an_entry_only_adds(lines, newline):
    before = "\n".join(["r {", *lines, "}", ""]).replace("\n", newline)
    after = edit(before, lambda block: [IgnorePath(block, "x")])
    remaining = iter(after)
    assert all(character in remaining for character in before)
    assert after.count("\n") == after.count(newline)
    file = File(Path("main.tf"), after.encode(), None)
    assert parse_native(file).blocks[0].lifecycle("ignore_changes").expr.span.text == "[x]"


def test_nothing_is_written_if_one_file_changed(tmp_path):
    one, two = tmp_path / "one.tf", tmp_path / "two.tf"
    one.write_text("1")
    two.write_text("edited meanwhile")
    with pytest.raises(TfguardError, match=r"two\.tf changed"):
        write_all({one: b"new", two: b"new"}, {one: b"1", two: b"2"})
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"one.tf": "1", "two.tf": "edited meanwhile"}


def test_nothing_is_written_if_space_runs_out(tmp_path):
    one, two = tmp_path / "one.tf", tmp_path / "two.tf"
    one.write_text("1")
    limits, handler = resource.getrlimit(resource.RLIMIT_FSIZE), signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 20, limits[1]))
    try:
        with pytest.raises(TfguardError, match="Nothing was written"):
            write_all({one: b"new", two: bytes(2 << 20)}, {one: b"1", two: None})
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"one.tf": "1"}


@pytest.mark.parametrize("can_put_back", [True, False])
def test_a_write_that_fails_half_way_says_what_is_on_disk(tmp_path, monkeypatch, can_put_back):
    first, second, rename, calls = tmp_path / "a.tf", tmp_path / "b.tf", Path.replace, []
    for file in (first, second):
        file.write_bytes(b"old")

    def failing(source, target):
        calls.append(target)
        if len(calls) == 2 or (len(calls) > 2 and not can_put_back):
            raise OSError(16, "Device or resource busy")
        return rename(source, target)

    monkeypatch.setattr(Path, "replace", failing)
    with pytest.raises(TfguardError, match="Nothing was written" if can_put_back else r"not be put back: \S+a\.tf"):
        write_all({first: b"new", second: b"new"}, {first: b"old", second: b"old"})
    assert {file.name: file.read_bytes() for file in tmp_path.iterdir()} == {
        "a.tf": b"old" if can_put_back else b"new",
        "b.tf": b"old",
    }
