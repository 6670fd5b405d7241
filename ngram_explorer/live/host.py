"""Tell the host's own browser from a visitor's."""

from collections.abc import Mapping
from urllib.parse import urlsplit

_THIS_COMPUTER = ("localhost", "127.0.0.1", "::1")
_ADDED_BY_PROXIES = ("Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto", "X-Real-Ip")


def is_at_this_computer(address: str | None, headers: Mapping[str, str]) -> bool:
    """Streamlit gives no `address` for this computer. A proxy connects from here too, on behalf of somebody else."""
    names = (urlsplit(f"//{headers.get('Host', '')}").hostname, urlsplit(headers.get("Origin", "")).hostname)
    is_direct = not any(header in headers for header in _ADDED_BY_PROXIES)
    return address is None and is_direct and all(name in _THIS_COMPUTER for name in names)
