import shlex
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tfguard.errors import TfguardError
from tfguard.terraform.command_line import parse_command_line
from tfguard.terraform.flags import parse_flags
from tfguard.terraform.words import split_words

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=200)
texts = st.text(st.characters(codec="utf-8", exclude_characters="\0"), max_size=8)
values = texts.filter(lambda text: not text.startswith("-"))
dashes = st.sampled_from(["-", "--"])


@st.composite
def flags(draw):
    """A flag's name and value, and one way to spell it."""
    dash = draw(dashes)
    if draw(st.booleans()):
        name = draw(st.sampled_from(["refresh", "auto-approve", "json", "lock"]))
        value = draw(st.sampled_from([None, "true", "0", "F"]))
        return name, value, [dash + name if value is None else f"{dash}{name}={value}"]
    name, value = draw(st.sampled_from(["var", "target", "state", "out", "not-invented-yet"])), draw(values)
    return name, value, draw(st.sampled_from([[f"{dash}{name}={value}"], [dash + name, value]]))


@seeded
@given(st.lists(flags()), st.lists(values, max_size=2))
def test_every_spelling_is_read_and_handed_on_as_typed(spelled, operands):
    words = [word for _, _, spelling in spelled for word in spelling]
    parsed = parse_flags([*words, *operands])
    assert [(flag.name, flag.value) for flag in parsed.items] == [(name, value) for name, value, _ in spelled]
    assert (parsed.without(), list(parsed.operands)) == (words, operands)


@seeded
@given(st.lists(st.sampled_from(["-var", "-no-color", "-x", "--x=", "-", "", "apply", "-json"]) | texts))
def test_no_word_is_ever_dropped(words):
    words = [word for word in words if word != "--"]
    parsed = parse_flags(words)
    assert sorted([*parsed.without(), *parsed.operands]) == sorted(words)


@seeded
@given(st.lists(texts))
def test_what_a_shell_would_quote_is_split_back(words):
    assert split_words(shlex.join(words), "TF_CLI_ARGS") == words


@seeded
@given(st.text("ab \"'\\`$();|>2#"))
def test_any_text_is_split_or_refused_by_name(text):
    try:
        assert len("".join(split_words(text, "TF_CLI_ARGS"))) <= len(text)
    except TfguardError as error:
        assert "TF_CLI_ARGS" in str(error)


@seeded
@given(st.lists(st.sampled_from(["", "-chdir=x", "-no-color"]), max_size=3), st.lists(flags(), max_size=3))
def test_nothing_before_or_after_hides_the_command(before, spelled):
    words = [word for _, _, spelling in spelled for word in spelling]
    assert parse_command_line([*before, "apply", *words], {}).command == "apply"


def test_typed_beats_general_which_beats_the_command_s_own():
    environment = {"TF_CLI_ARGS": "-var=b", "TF_CLI_ARGS_apply": "-var=a", "TF_CLI_ARGS_plan": "-var=never"}
    line = parse_command_line(["-chdir=sub", "apply", "-var=c"], environment)
    assert (line.flags.values("var"), line.directory) == (["a", "b", "c"], Path("sub").resolve())


def test_a_plan_file_is_not_taken_for_the_value_of_an_unknown_flag():
    assert parse_command_line(["apply", "-new-switch", __file__], {}).flags.operands == (__file__,)


TRICKY = ["a;b", "a|b c", "a#b", r"a\nb", r'"a\nb"', r"'a\nb'", "$HOME", "$(a b)", "`a b`", "a 2>b", "a(b", "'a", "a\\"]


def test_tf_cli_args_is_split_as_the_binary_splits_it(each_project):
    each_project.write({"main.tf": 'variable "x" {}\noutput "x" { value = var.x }\n'})
    for text in TRICKY:
        if text.startswith("$(") and each_project.version < (1, 10):
            continue  # Older releases refuse it, where tfguard reads it as the newer ones do.
        given = f"-auto-approve -var x={text}"
        if each_project.terraform("apply", env={"TF_CLI_ARGS_apply": given}).returncode:
            with pytest.raises(TfguardError):
                split_words(given, "TF_CLI_ARGS")
        else:
            value = each_project.terraform("output", "-raw", "x").stdout
            assert split_words(given, "TF_CLI_ARGS") == ["-auto-approve", "-var", f"x={value}"]


@pytest.mark.parametrize("option", [["-chdir=apply"], ["-chdir", "apply"], ["--chdir", "apply"], ["--chdir=apply"]])
def test_each_spelling_of_chdir_names_the_folder(option):
    line = parse_command_line([*option, "destroy", "-auto-approve"], {})
    assert (line.command, line.directory, line.misplaced) == ("destroy", Path("apply").resolve(), ())


def test_a_flag_s_value_is_no_request_for_help():
    assert parse_command_line(["apply", "-auto-approve", "-backup", "-h"], {}).command == "apply"
    assert parse_command_line(["apply", "-auto-approve", "-h"], {}).command == ""


def test_the_value_of_an_unknown_global_option_does_not_hide_the_command():
    line = parse_command_line(["-profile", "init", "apply", "-auto-approve"], {})
    assert (line.command, line.misplaced) == ("apply", ("-profile", "init"))
    assert parse_command_line(["-chdir=x", "workspace", "select", "apply"], {}).command == "workspace"
