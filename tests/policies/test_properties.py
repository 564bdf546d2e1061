"""No real change to a forcing value comes out spurious, alone or beside a harmless one."""

import json
import re
from ipaddress import IPv6Network

from hypothesis import assume, given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from tfguard.judge.registry import load_policies
from tfguard.policy import UNKNOWN, Example, Verdict, leaves
from tfguard.testing import judge_example

seeded = settings(max_examples=150, derandomize=True, deadline=None, database=None)

EXAMPLES = [example for policy in load_policies() for example in policy.examples]
SPELLINGS = [example for example in EXAMPLES if example.verdict is Verdict.SPURIOUS]

# Words, each followed here by », that are no part of what a value means.
IRRELEVANT = (
    r"AAAA\S+ .*»",  # an SSH key's comment
    r"^https://.*».*/projects/",  # the API through which a Google link goes
    r"\|.*»",  # the scope after a role definition's ID
    r"».*/shop$(?<=storageAccounts/shop)",  # where a storage account is, since its name is unique
    r"(\.9|:0:0)»(::)?/",  # bits after a range's prefix
    r'»":\{\}',  # the name of an empty member
)

names = st.from_regex(r"[a-z][a-z0-9]{1,6}", fullmatch=True)
cases = st.sampled_from([str, str.lower, str.upper, str.swapcase, str.title])
scalars = st.none() | st.booleans() | st.integers(-2, 2) | st.sampled_from(["", "a", "A", "a ", "0"])
documents = st.recursive(
    scalars, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from("abA"), inner), max_leaves=6
)


def is_spurious(*arguments, **options):
    example = arguments[0] if len(arguments) == 1 else Example(*arguments, **options)
    return judge_example(example)[0] is Verdict.SPURIOUS


def changed_at(value, path, change):
    if not path:
        return change(value)
    copy = value.copy()
    copy[path[0]] = changed_at(value[path[0]], path[1:], change)
    return copy


def test_every_harmless_spelling_stops_being_so_when_any_word_in_it_changes():
    tried = []
    for example in SPELLINGS:
        for path, text in leaves(example.planned):
            for word in re.finditer(r"[A-Za-z0-9]+", text) if isinstance(text, str) else ():
                if any(re.search(pattern, text[: word.end()] + "»" + text[word.end() :]) for pattern in IRRELEVANT):
                    continue
                edited = f"{text[: word.end()]}7{text[word.end() :]}"
                planned = changed_at(example.planned, path, lambda _, edited=edited: edited)
                tried.append(replace(example, planned=planned))
    assert len(tried) > 300
    missed = [f"{example.type}: {example.planned}" for example in tried if is_spurious(example)]
    assert not missed, "\n".join(missed)


def test_an_unknown_is_never_the_same():
    for example in SPELLINGS:
        for path in {(), *(path for path, _ in leaves(example.planned))}:
            planned = changed_at(example.planned, path, lambda _: UNKNOWN)
            assert not is_spurious(replace(example, planned=planned)), example


def test_no_spelling_is_harmless_in_the_users_own_data():
    for example in (example for example in SPELLINGS if example.stored and example.planned):
        for type, path in [
            ("random_id", "keepers.a"),
            (example.type, ("tags", str(example.path).rpartition(".")[2])),
            (example.type, "admin_password"),
            (example.type, "secret_data"),
        ]:
            assert not is_spurious(type, path, example.stored, example.planned), (type, path, example)


@seeded
@given(st.tuples(names, names, names), st.integers(0, 2), names, cases, st.sampled_from(["", "/"]))
def test_azure_ids(parts, index, other, case, slash):
    form = "/subscriptions/0a1b2c3d-0000-4000-8000-00000000abcd/resourceGroups/{}/providers/Microsoft.Network/"
    form += "virtualNetworks/{}/subnets/{}"
    planned = [*parts[:index], other, *parts[index + 1 :]]
    respelled = case(form.format(*planned)) + slash
    assume(respelled != form.format(*parts))
    same = is_spurious("azurerm_private_endpoint", "subnet_id", form.format(*parts), respelled)
    assert same == (other == parts[index])


@seeded
@given(documents, documents, st.sampled_from([None, 2]))
def test_json_documents(stored, planned, indent):
    old, new = json.dumps([stored], separators=(",", ":")) + "\n", json.dumps([planned], indent=indent, sort_keys=True)
    same = json.dumps(stored, sort_keys=True) == json.dumps(planned, sort_keys=True)
    assert is_spurious("aws_glue_schema", "schema_definition", old, new) == same


@seeded
@given(st.lists(st.tuples(st.integers(0, 3), st.sampled_from([48, 56])), min_size=1, max_size=4), st.data())
def test_lists_of_ranges(ranges, data):
    others = data.draw(st.permutations(ranges) | st.permutations([*ranges[1:], (1, 56)]))
    stored = [str(IPv6Network(f"2001:db8:{number:x}::/{length}")) for number, length in ranges]
    planned = [IPv6Network(f"2001:db8:{number:x}::/{length}").exploded for number, length in others]
    same = sorted(ranges) == sorted(others)
    assert is_spurious("aws_security_group_rule", "ipv6_cidr_blocks", stored, planned) == same


@seeded
@given(
    st.lists(names, min_size=2, max_size=4, unique=True).flatmap(lambda a: st.tuples(st.just(a), st.permutations(a)))
)
def test_ordered_lists(pair):
    assume(pair[0] != pair[1])
    for type, path in [("azurerm_container_group", "container.0.commands"), ("aws_vpc_dhcp_options", "ntp_servers")]:
        assert not is_spurious(type, path, *pair)


@seeded
@given(
    *[st.sampled_from(pair) for pair in (["a", "b"], ["eu-west-1", "us-east-1"], ["1" * 12, "2" * 12])], st.booleans()
)
def test_arns(name, region, account, arn_is_stored):
    own = {"arn": f"arn:aws:ecs:eu-west-1:{'1' * 12}:service/shop", "region": "eu-west-1"}
    texts = [f"arn:aws:ecs:{region}:{account}:cluster/{name}", "a"][:: 1 if arn_is_stored else -1]
    same = (name, region, account) == ("a", "eu-west-1", "1" * 12)
    assert is_spurious("aws_ecs_service", "cluster", *texts, before=own) == same


@seeded
@given(*[st.sampled_from(["a", "b"])] * 3, st.integers(0, 3))
def test_google_links(project, region, name, form):
    stored = f"https://www.googleapis.com/compute/beta/projects/{project}/regions/{region}/subnetworks/{name}"
    full = "projects/a/regions/a/subnetworks/a"
    planned = ["a", "regions/a/subnetworks/a", full, f"https://www.googleapis.com/compute/v1/{full}"][form]
    same = is_spurious("google_compute_address", "subnetwork", stored, planned, before={"project": "a", "region": "a"})
    assert same == (project == region == name == "a")


@seeded
@given(st.sampled_from(EXAMPLES), documents | st.text(max_size=12) | st.just(UNKNOWN), st.booleans())
def test_no_policy_fails_on_a_value_of_any_shape(example, value, is_stored):
    assume(not (is_stored and value is UNKNOWN))
    verdict, _ = judge_example(replace(example, **{"stored" if is_stored else "planned": value}))
    assert verdict is not Verdict.REQUESTED
