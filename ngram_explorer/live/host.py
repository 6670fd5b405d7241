"""Tell the host's own browser from a visitor's."""

from collections.abc import Mapping
from urllib.parse import urlsplit

from ngram_explorer import network

_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_ADDED_BY_PROXIES = ("Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto", "X-Real-Ip")


def is_at_this_computer(client: str | None, headers: Mapping[str, str], port: int) -> bool:
    """Streamlit gives no `client` for loopback. A proxy connects from here too, but for a page at another address."""
    names = _LOOPBACK if client is None else [each.ip for each in network.addresses() if each.ip == client]
    page = urlsplit(headers.get("Origin", ""))
    is_direct = not any(header in headers for header in _ADDED_BY_PROXIES)
    return is_direct and page.hostname in names and (page.port or {"https": 443}.get(page.scheme, 80)) == port
