"""Where values come from, on small configurations and plans that need no binary."""

import json

import pytest

from tfguard.hcl.modules import Configuration
from tfguard.hcl.native import parse_native
from tfguard.hcl.reader import Reader
from tfguard.hcl.syntax import Call, File
from tfguard.judge.causes.last_apply import Former, fits
from tfguard.plan.address import parse_address
from tfguard.plan.read import parse_plan
from tfguard.plan.values import UNKNOWN, equal
from tfguard.trace.terms import Given, Known, Reference, Via, within
from tfguard.trace.tracer import Tracer

SUBJECT = parse_address("acme_box.it")
OTHER = {"name": "n", "size": 2, "note": None, "zones": ["a", "b"], "order": ["b", "a"], "tags": {"k": "v"}}
LATER = "2200-01-01T00:00:00Z"


def tracer_of(folder, body, rest="", files=None, variables=None, timestamp=LATER):
    """`acme_box.it` has this body. `acme_box.other` is planned as OTHER, with an unknown `id`."""
    main = f'resource "acme_box" "it" {{\n{body}\n}}\nresource "acme_box" "other" {{}}\n{rest}\n'
    for name, text in {"main.tf": main, **(files or {})}.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
    other = {"actions": ["create"], "after": OTHER, "after_unknown": {"id": True}}
    document = {
        "format_version": "1.2",
        "timestamp": timestamp,
        "planned_values": {},
        "variables": {name: {"value": value} for name, value in (variables or {}).items()},
        "resource_changes": [{"address": "acme_box.other", "change": other}],
    }
    plan = parse_plan(json.dumps(document).encode(), "plan")
    return Tracer(plan, Configuration(plan, folder, folder / ".terraform", "terraform"))


def traced(folder, expression, *more, **options):
    tracer = tracer_of(folder, f"x = {expression}".replace("OTHER", "acme_box.other"), *more, **options)
    return tracer, tracer.argument(SUBJECT, ("x",), {})


def module(type, value, output="var.v"):
    source = f'variable "v" {{\n{type}\n}}\noutput "o" {{ value = {output} }}\n'
    return f'module "m" {{\nsource = "./m"\nv = {value}\n}}', {"m/main.tf": source}


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("OTHER.id", UNKNOWN),
        ("[OTHER.id, OTHER.name]", [UNKNOWN, "n"]),
        ("length([OTHER.id, OTHER.id])", 2),
        ("length(toset([OTHER.id, OTHER.name]))", UNKNOWN),
        ("length(flatten([OTHER.id]))", UNKNOWN),
        ('length(compact([OTHER.id, "a"]))', UNKNOWN),
        ('coalesce(OTHER.id, "a")', UNKNOWN),
        ('coalesce(OTHER.note, "a", OTHER.id)', "a"),
        ('try(OTHER.note, "d")', None),
        ('try(OTHER.note.deeper, "d")', "d"),
        ('try(OTHER.tags.absent, "d")', "d"),
        ('try(OTHER.zones[2], "d")', "d"),
        ('try(OTHER.zones["1"], "d")', "b"),
        ('try(OTHER.id.part, "d")', UNKNOWN),
        ("can(OTHER.id)", True),
        ('lookup(OTHER.tags, "absent", "d")', "d"),
        ('lookup(OTHER.tags, "absent", 1)', UNKNOWN),
        ("false && OTHER.id", False),
        ("OTHER.id == null", UNKNOWN),
        ("[OTHER.id] == null", False),
        ('true ? "a" : OTHER.id', "a"),
        ("true ? 1 : OTHER.id", UNKNOWN),
        ("true ? OTHER.size : OTHER.name", "2"),
        ("true ? OTHER.order : []", ["b", "a"]),
        ('true ? ["b", "a"] : OTHER.zones', UNKNOWN),
        ('OTHER.zones == ["a", "b"]', UNKNOWN),
        ('OTHER.zones == ["a"]', False),
        ("[for k, v in OTHER.zones : k]", [UNKNOWN, UNKNOWN]),
        ("[for k, v in OTHER.order : k]", [0, 1]),
        ("[for k, v in slice(OTHER.zones, 0, 2) : k]", [0, 1]),
        ("OTHER[*].name", ["n"]),
        ("merge(OTHER.tags, { a = OTHER.id })", {"a": UNKNOWN, "k": "v"}),
        ("file(OTHER.name)", UNKNOWN),
        ("provider::acme::guess(1)", UNKNOWN),
    ],
)
def test_what_the_plan_does_not_tell_stays_unknown(tmp_path, expression, expected):
    tracer, term = traced(tmp_path, expression)
    assert repr(tracer.evaluator.value(term)) == repr(expected)


@pytest.mark.parametrize(
    ("expression", "attributes"),
    [
        ("true ? OTHER.id : OTHER.name", ["id"]),
        ("try(OTHER.absent, OTHER.id, OTHER.name)", ["id"]),
        ('element(concat([OTHER.id], [OTHER.name, ""]), 0)', ["id"]),
        ('lookup(merge({ a = OTHER.name }, { a = OTHER.id }), "a", OTHER.size)', ["id"]),
        ("values({ b = OTHER.name, a = OTHER.id })[0]", ["id"]),
        ("[for item in [OTHER.size, OTHER.name] : item if item != 2][0]", ["name"]),
        ("coalesce(OTHER.id, OTHER.name)", ["id", "name"]),
        ("toset([OTHER.id, OTHER.name])", ["id", "name"]),
        ('"%{ if true }${OTHER.id}%{ else }${OTHER.name}%{ endif }"', ["id"]),
    ],
)
def test_a_value_reads_only_what_it_is_made_from(tmp_path, expression, attributes):
    _, term = traced(tmp_path, expression)
    assert [reference.path[0] for reference in within(term, Reference)] == attributes


@pytest.mark.parametrize(
    ("type", "value", "output"),
    [
        ("type = string", '"here"', "var.v"),
        ("type = set(string)", '["z", "here", "z"]', "tolist(var.v)[0]"),
        ("type = map(list(string))", '{ a = [1, "here"] }', "var.v.a[1]"),
        ("type = list(object({ a = string, b = optional(number, 1) }))", '[{ a = "here" }]', "one(var.v[*].a)"),
        ('type = object({ a = optional(string, "here") })', "{}", "var.v.a"),
        ('default = "here"\nnullable = false', "null", "var.v"),
        ("", '["z", "here"]', "sort(distinct(flatten([var.v])))[0]"),
    ],
)
def test_a_literal_keeps_its_place_through_types_and_functions(tmp_path, type, value, output):
    tracer, term = traced(tmp_path, "module.m.o", *module(type, value, output))
    written = next(map(tracer.written, within(term, Given)), term)
    assert [known.expr.span.text for known in within(written, Known)] == ["here"]
    assert "var.v" in [via.name for via in within(term, Via)]


@pytest.mark.parametrize(
    ("body", "omitted"),
    [
        ("", True),
        ("x = null", True),
        ("x = module.m.o", True),
        ("x = false ? 1 : null", True),
        ("x = acme_box.other.note", True),
        ('dynamic "x" {\nfor_each = []\ncontent {}\n}', True),
        ('x = ""', False),
        ("x = []", False),
        ("x = acme_box.other.id", False),
        ("x {}", False),
    ],
)
def test_an_argument_that_works_out_to_null_is_omitted(tmp_path, body, omitted):
    tracer = tracer_of(tmp_path, body, *module("type = map(string)", "null"))
    assert tracer.is_omitted(tracer.argument(SUBJECT, ("x",), {})) is omitted
    assert tracer.argument_names(SUBJECT) == ([] if omitted else ["x"])
    assert not omitted or tracer.is_omitted(tracer.argument(SUBJECT, ("x", "inside"), {}))


@pytest.mark.parametrize("expression", ['file("a.txt")', 'templatefile("a.txt", {})', 'try(file("no.txt"), "text")'])
@pytest.mark.parametrize(("timestamp", "expected"), [(LATER, "text"), ("2020-01-01T00:00:00Z", UNKNOWN), ("", UNKNOWN)])
def test_a_file_counts_only_if_it_is_older_than_the_plan(tmp_path, expression, timestamp, expected):
    tracer, term = traced(tmp_path, expression, files={"a.txt": "text"}, timestamp=timestamp)
    assert tracer.evaluator.value(term) == expected


def test_a_root_variable_gets_its_type_and_optional_defaults(tmp_path):
    declaration = 'variable "v" {\ntype = object({ a = set(string), b = optional(number, "2") })\n}'
    files = {"terraform.tfvars": 'v = { a = ["y", 1] }'}
    tracer, term = traced(tmp_path, "var.v", declaration, files=files, variables={"v": {"a": ["y", 1]}})
    assert tracer.evaluator.value(term) == {"a": ["1", "y"], "b": 2}
    [given] = within(tracer.argument(SUBJECT, ("x", "a", 1), {"x": {"a": ["1", "y"]}}), Given)
    assert [known.expr.span.text for known in within(tracer.written(given), Known)] == ["y"]


def test_a_variable_in_the_json_form_has_a_type_and_a_literal_default(tmp_path):
    variable = {"type": "set(string)", "default": ["b", "${a}"]}
    files = {"m/main.tf.json": json.dumps({"variable": {"v": variable}, "output": {"o": {"value": "${var.v}"}}})}
    tracer, term = traced(tmp_path, "module.m.o", 'module "m" { source = "./m" }', files)
    assert tracer.evaluator.value(term) == ["${a}", "b"]


def test_another_reader_and_other_variables_give_another_value(tmp_path):
    class Past(Reader):
        def read(self, path):
            return b"old" if path.name == "a.txt" else super().read(path)

    declaration = 'variable "v" {\ntype = string\ndefault = 1\n}'
    tracer, term = traced(tmp_path, '[file("a.txt"), var.v]', declaration, {"a.txt": "new"}, {"v": "2"})
    sources = Configuration(None, tmp_path, tmp_path / ".terraform", "terraform", reader=Past())
    past = Tracer(tracer.plan, sources, Tracer(tracer.plan, sources).variables_from_files())
    assert tracer.evaluator.value(term) == ["new", "2"]
    assert past.evaluator.value(past.argument(SUBJECT, ("x",), {})) == ["old", "1"]


@pytest.mark.parametrize(
    ("expression", "stored", "expected"),
    [
        ('"a-${timestamp()}"', "a-2026-01-02T03:04:05Z", True),
        ('"b-${timestamp()}"', "a-2026-01-02T03:04:05Z", False),
        ('merge({ a = "1" }, tomap({ at = uuid() })).a', "1", True),
        ('try(regex("^[0-9]+", timestamp()), "none")', "2026", None),
        ('try(tonumber(formatdate("YYYY", timestamp())), 0)', "2026", None),
        ('format("%d", formatdate("YYYY", timestamp()))', "2026", None),
        ('timestamp() == "2026-01-02T03:04:05Z" ? "a" : "b"', "a", None),
        ('lookup({ "2026" = "a" }, formatdate("YYYY", timestamp()), "b")', "a", None),
        ('replace(timestamp(), "/(T)/", "$1$1")', "2026-01-02TT03:04:05Z", None),
        ('substr(formatdate("D-MM", timestamp()), 0, 2)', "12", None),
        ('length(formatdate("D", timestamp()))', "2", None),
        ('format("%5s", formatdate("D", timestamp()))', "   12", None),
        ('element(split("0", formatdate("YYYY", timestamp())), 0)', "2", None),
        ('trimprefix(formatdate("YYYY", timestamp()), "20")', "26", None),
        ('element(split("T", timestamp()), 0)', "2026-01-02", True),
        ('coalesce(OTHER.id, "a")', "stored-id", True),
        ('join(",", toset([OTHER.id, "a"]))', "a,stored-id", True),
    ],
)
def test_whether_an_expression_could_have_given_the_stored_value(tmp_path, expression, stored, expected):
    _, term = traced(tmp_path, expression)
    assert fits(stored, Former(lambda reference: "stored-id").value(term), equal) is expected


@pytest.mark.parametrize(
    ("source", "grouped"),
    [
        ("a ? b : c ? d : e", "(a ? b ? (c ? d ? e))"),
        ("a || b && c == d + e * f", "(a || (b && (c == (d + (e * f)))))"),
        ("a - b - c", "((a - b) - c)"),
        ("a.b[0] * 1e3 /* note */ < c", "((a.b[0] * 1e3) < c)"),
    ],
)
def test_operators_group_as_in_hcl_and_keep_their_spans(tmp_path, source, grouped):
    def shown(expr):
        return f"({f' {expr.name} '.join(map(shown, expr.arguments))})" if isinstance(expr, Call) else expr.span.text

    expr = parse_native(File(tmp_path / "main.tf", f"x = {source}\n".encode(), None)).attributes["x"].expr
    assert (shown(expr), expr.span.text) == (grouped, source)


@pytest.mark.parametrize(
    "expression",
    [
        "one([for host in local.hosts : host.zone if host.name == each.key])",
        "[for host in local.hosts : host.zone if contains([host.name], each.key) && true][0]",
        "local.hosts[index(local.hosts[*].name, each.key)].zone",
        'element(local.hosts[*].zone, tonumber(trimprefix(each.key, "k")))',
        'lookup(zipmap(local.hosts[*].name, local.hosts[*].zone), each.key, "")',
        '(each.key != "" ? local.hosts : [])[index(local.hosts[*].name, each.key)].zone',
    ],
)
def test_ten_times_the_instances_take_ten_times_the_terms(tmp_path, monkeypatch, expression):
    def terms_worked_out(count):
        hosts = ", ".join(f'{{ name = "k{n}", zone = "z{n}" }}' for n in range(count))
        body = f"for_each = toset(local.hosts[*].name)\nx = {expression}"
        tracer, seen = tracer_of(tmp_path, body, f"locals {{\nhosts = [{hosts}]\n}}"), []
        work_out = tracer.evaluator._work_out
        monkeypatch.setattr(tracer.evaluator, "_work_out", lambda term: seen.append(term) or work_out(term))
        terms = [tracer.argument(SUBJECT._replace(key=f"k{n}"), ("x",), {}) for n in range(count)]
        assert list(map(tracer.evaluator.value, terms)) == [f"z{n}" for n in range(count)]
        return len(seen)

    assert terms_worked_out(100) <= 12 * terms_worked_out(10)


def test_instances_of_a_module_share_the_index_of_a_list_that_each_filters(tmp_path, monkeypatch):
    monkeypatch.setattr("tfguard.trace.loops._SPARE_STEPS", 0)
    inner = 'variable "all" { type = list(string) }\nvariable "n" {}\n'
    inner += 'output "indexed" { value = [for it in var.all : it if it == var.n] }\n'
    inner += 'output "searched" { value = [for it in var.all : it if startswith(it, var.n)] }\n'
    call = 'module "m" {\nsource = "./m"\ncount = 50\nn = "${count.index + 10}x"\n'
    call += 'all = formatlist("%dx", range(10, 60))\n}'
    tracer, term = traced(tmp_path, "[module.m[*].indexed, module.m[*].searched]", call, {"m/main.tf": inner})
    indexed, searched = tracer.evaluator.value(term)
    assert indexed == [[f"{n}x"] for n in range(10, 60)]
    assert searched == indexed[:20] + [UNKNOWN] * 30
