"""The addresses at which a class might reach this machine. Nothing is sent or looked up to find them."""

import re
import socket
from dataclasses import dataclass
from ipaddress import IPv4Address

import psutil

# Interfaces as Linux, macOS and Windows name them.
_BRIDGE = re.compile(r"docker|br-|bridge|veth|virbr|lx[cd]br|podman|cni|flannel|vmnet|vmware|vbox|virtualbox", re.I)
_TUNNEL = re.compile(r"u?tun|tap|wg|ppp|ipsec|tailscale|zt|zerotier|.*vpn", re.I)


@dataclass(frozen=True)
class Address:
    ip: str
    interface: str

    @property
    def is_bridge(self) -> bool:
        """It leads to this machine's own containers or virtual machines."""
        return bool(_BRIDGE.match(self.interface))


def addresses() -> list[Address]:
    """The IPv4 addresses of connected interfaces, the likeliest first."""
    unusable = {name for name, state in psutil.net_if_stats().items() if not state.isup or "loopback" in state.flags}
    found = [
        Address(entry.address, name)
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if name not in unusable and entry.family == socket.AF_INET and not IPv4Address(entry.address).is_loopback
    ]
    return sorted(found, key=_unlikeliness)


def _unlikeliness(address: Address) -> tuple[bool, ...]:
    ip = IPv4Address(address.ip)
    return address.is_bridge, bool(_TUNNEL.match(address.interface)), ip.is_link_local, not ip.is_private
