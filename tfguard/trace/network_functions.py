"""Terraform's functions on IP networks."""

import ipaddress
import re

from tfguard.trace.numbers import Number, whole
from tfguard.trace.typed_values import Sequence, strings
from tfguard.trace.types import Inexact, Invalid

_Network = ipaddress.IPv4Network | ipaddress.IPv6Network


def cidrhost(prefix: str, host: Number) -> str:
    network = _network(prefix)
    if not isinstance(host, int) or not -network.num_addresses <= host < network.num_addresses:
        raise Invalid
    return _address(network, host % network.num_addresses)


def cidrnetmask(prefix: str) -> str:
    network = _network(prefix)
    if network.version != 4:
        raise Invalid
    return str(network.netmask)


def cidrsubnet(prefix: str, bits: Number, position: Number) -> str:
    network = _network(prefix)
    if not 0 <= whole(bits) <= 32 or position < 0:
        raise Inexact
    length = network.prefixlen + whole(bits)
    if length > network.max_prefixlen or whole(position) >= 1 << whole(bits):
        raise Invalid
    return f"{_address(network, whole(position) << (network.max_prefixlen - length))}/{length}"


def cidrsubnets(prefix: str, *all_bits: Number) -> Sequence:
    network, subnets, free = _network(prefix), [], 0
    for bits in map(whole, all_bits):
        length = network.prefixlen + bits
        if not 1 <= bits <= 32 or length > network.max_prefixlen:
            raise Invalid
        size = 1 << (network.max_prefixlen - length)
        start = free + -free % size
        free = start + size
        if free > network.num_addresses:
            raise Invalid if network.prefixlen else Inexact
        subnets.append(f"{_address(network, start)}/{length}")
    return strings(subnets)


def cidrcontains(prefix: str, contained: str) -> bool:
    outer = _network(prefix)
    inner = _network(contained if "/" in contained else f"{contained}/{128 if ':' in contained else 32}")
    if outer.version != inner.version:
        raise Invalid
    return inner.network_address in outer and inner.broadcast_address in outer


def _network(prefix: str) -> _Network:
    if not re.fullmatch(r"[0-9a-fA-F:.]+/[0-9]+", prefix):
        raise Invalid
    if ":" in prefix and "." in prefix:
        raise Inexact
    # Terraform reads an octet with leading zeros as decimal, and Python refuses it.
    decimal = prefix if ":" in prefix else re.sub(r"\b0+(?=[0-9])", "", prefix)
    try:
        return ipaddress.ip_network(decimal, strict=False)
    except ValueError:
        raise Invalid from None


def _address(network: _Network, offset: int) -> str:
    address = network.network_address + offset
    if isinstance(address, ipaddress.IPv6Address) and address.ipv4_mapped:
        raise Inexact
    return str(address)
