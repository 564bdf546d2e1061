"""Puts the same expressions to the real binary and to the tracer.

A case is an expression, in which ⏎ stands for a line end. `TYPE ← VALUE → EXPRESSION` passes the value to a module's
variable of that type, and works the expression out inside that module.
"""

import base64
import json

from tfguard.hcl.modules import Configuration
from tfguard.hcl.native import parse_expression
from tfguard.plan.model import Document, Plan
from tfguard.plan.values import UNKNOWN
from tfguard.trace.tracer import Tracer

FILES = {
    "data/a.txt": "héllo\r\n",
    "data/b.bin": b"\xff\x00",
    "data/deep/c.txt": "c",
    "data/list.tpl": "%{ for name in names ~}\n- ${name}\n%{ endfor ~}\n",
    "data/lone.tpl": "${names}",
    "data/shell.tpl": '#!/bin/sh\n# ${names[0]} $${HOME} $HOME 100% \\n "q"\n  %{~ if true } x%{ endif ~}',
}


def write(directory, cases):
    """Case N becomes `local.eN`: its value as JSON, or "error". A file each keeps syntax errors apart."""
    files = dict(FILES)
    for number, case in enumerate(cases):
        declaration, _, expression = case.replace("⏎", "\n").rpartition(" → ")
        answer = f'try(jsonencode({expression}\n), "error")'
        if declaration:
            type, value = declaration.split(" ← ")
            files[f"m{number}/main.tf"] = f'variable "v" {{\ntype = {type}\n}}\noutput "o" {{\nvalue = {answer}\n}}\n'
            files[f"m{number}.tf"] = f'module "m{number}" {{\nsource = "./m{number}"\nv = {value}\n}}\n'
            answer = f"module.m{number}.o"
        files[f"e{number}.tf"] = f"locals {{\ne{number} = {answer}\n}}\n"
    for name, content in files.items():
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).write_bytes(content if isinstance(content, bytes) else content.encode())


def real_answers(project, cases):
    """From one `console` call."""
    write(project.directory, cases)
    names = ", ".join(f"local.e{number}" for number in range(len(cases)))
    project.write({"all.tf": f"locals {{\n  all = base64encode(jsonencode([{names}]))\n}}\n"})
    if any(" → " in case for case in cases):
        project.terraform("get", check=True)
    printed = project.terraform("console", input="local.all\n", check=True).stdout
    return json.loads(base64.b64decode(printed.strip().strip('"')))


def traced_answers(directory, cases):
    """None for each that is unknown."""
    write(directory, cases)
    tracer = Tracer(Plan(Document("1.2")), Configuration(None, directory, directory / ".terraform", "terraform"))
    terms = (tracer.scope(()).term(parse_expression(f"local.e{number}"), {}) for number in range(len(cases)))
    return [None if value is UNKNOWN else value for value in map(tracer.evaluator.value, terms)]
