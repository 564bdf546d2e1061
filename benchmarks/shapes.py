"""Configurations in the shapes that real ones have, for `growth`. Each function gives the files for a size."""

PER_INSTANCE = {
    "instances that filter a list": "one([for host in local.hosts : host.zone if host.name == each.key])",
    "instances that search a list": "local.hosts[index(local.hosts[*].name, each.key)].zone",
}
"""Each gives `zN` for the instance `kN`."""

MODULE = """
variable "create" { default = true }
variable "name" { type = string }
variable "parent_ids" { type = list(string) }
variable "tags" {
  type    = map(string)
  default = {}
}
variable "naming" {
  type    = object({ prefix = optional(string, "app"), style = optional(object({ length = optional(number) }), {}) })
  default = {}
}
variable "separator" {
  type    = string
  default = null
}

locals {
  create = var.create && length(var.parent_ids) > 0
  name   = lower(replace(format("%s-%s", var.naming.prefix, var.name), "/[^0-9A-Za-z-]/", ""))
  tags   = merge({ for key, value in var.tags : key => value if value != null }, { Name = local.name })
}

resource "random_pet" "this" {
  count     = local.create ? 1 : 0
  prefix    = try(element(concat(var.parent_ids, [""]), count.index), null)
  length    = try(var.naming.style.length, null)
  separator = var.separator
  keepers   = local.tags
}

output "id" { value = try(random_pet.this[0].id, null) }
"""
"""Written as the public registry's modules are: typed and null defaults, a switch, and `try` around most things."""


def per_instance(expression: str, size: int) -> dict[str, str]:
    hosts = "".join(f'    {{ name = "k{n}", zone = "z{n}" }},\n' for n in range(size))
    block = f'resource "random_pet" "p" {{\n  for_each = toset(local.hosts[*].name)\n  prefix = {expression}\n}}\n'
    return {"main.tf": f"locals {{\n  hosts = [\n{hosts}  ]\n}}\n{block}"}


def splat(size: int) -> dict[str, str]:
    sources = f'resource "random_pet" "a" {{\n  count = {size}\n  prefix = "new"\n}}\n'
    prefix = "element(random_pet.a[*].id, count.index)"
    return {"main.tf": f'{sources}resource "random_pet" "b" {{\n  count = {size}\n  prefix = {prefix}\n}}\n'}


def module_calls(size: int) -> dict[str, str]:
    arguments = '  source = "./module"\n  parent_ids = [random_pet.a.id]\n  tags = { team = "web", tier = 1 }\n'
    calls = "".join(f'module "m{n}" {{\n{arguments}  name = "Site_{n}"\n}}\n' for n in range(size))
    return {"main.tf": f'resource "random_pet" "a" {{\n  prefix = "new"\n}}\n{calls}', "module/main.tf": MODULE}
