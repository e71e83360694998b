"""Where the crawler may go: which hosts belong to the site, and which addresses it may connect to."""

import ipaddress
import socket
from collections.abc import Iterable
from ipaddress import IPv4Address, IPv6Address
from typing import Any

from agents.core.settings import settings
from agents.crawler import urls

_NAT64 = ipaddress.ip_network("64:ff9b::/96")
_VPN = ipaddress.ip_network("198.18.0.0/15")  # some VPNs resolve every name to a stand-in address from here
_LOCAL_NAMES = (".localhost", ".local", ".internal", ".home.arpa")


class Forbidden(OSError):
    """The address rule refused a connection."""


def may_connect(address: str, *, trusted: bool, vpn: bool = False) -> bool:
    """The address rule: public addresses always, private and loopback ones if trusted, link-local never."""
    ip = _embedded_ipv4(ipaddress.ip_address(address))
    if ip.is_link_local or ip.is_multicast or ip.is_unspecified:
        return False
    is_public = ip.is_global and not ip.is_reserved and not getattr(ip, "is_site_local", False)
    return trusted or is_public or (vpn and ip in _VPN)


def guarded_socket(info: tuple[Any, ...], *, trusted: bool, vpn: bool = False) -> socket.socket:
    """A socket for one result of `getaddrinfo`. The rule is applied here, to the address about to be connected to."""
    family, kind, protocol, _, address = info
    if not may_connect(address[0], trusted=trusted, vpn=vpn):
        raise Forbidden
    return socket.socket(family, kind, protocol)


def looks_local(url: str) -> bool:
    """Whether the host's name or number is a private one. No DNS lookup is made."""
    name = urls.host_and_port(url)[0].rstrip(".")
    if name[-1:].isalpha():
        return f".{name}".endswith(_LOCAL_NAMES)
    try:
        return not may_connect(name.strip("[]"), trusted=False)
    except ValueError:
        return False


def www_variants(url: str) -> list[str]:
    """The URL's host with and without www. A numeric address or a one-word name has only itself."""
    bare, name = urls.host(url).removeprefix("www."), urls.host_and_port(url)[0]
    return [bare, f"www.{bare}"] if "." in name and name[-1].isalpha() else [urls.host(url)]


class Scope:
    """The site that the user named. `trusted` are URLs whose very host and port may be a private address."""

    def __init__(self, start: str, trusted: Iterable[str] = ()) -> None:
        self.hosts = set(www_variants(start))
        self._trusted = {"{}:{}".format(*urls.host_and_port(url)) for url in trusted} | set(settings().audit_allow)
        self._typed = frozenset(self.hosts if self.trusts(start) else ())

    def holds(self, url: str) -> bool:
        """Whether the URL is on the site."""
        return urls.is_web(url) and urls.host(url) in self.hosts

    def trusts(self, url: str) -> bool:
        return "{}:{}".format(*urls.host_and_port(url)) in self._trusted

    def allows_vpn(self, url: str) -> bool:
        """Whether the URL is on the trusted site, with or without www, and so may resolve to a VPN's address."""
        return urls.host(url) in self._typed


def _embedded_ipv4(ip: IPv4Address | IPv6Address) -> IPv4Address | IPv6Address:
    """The IPv4 address inside an IPv6 one, which is where the packets end up."""
    if isinstance(ip, IPv4Address):
        return ip
    if ip in _NAT64:
        return IPv4Address(int(ip) & 0xFFFFFFFF)
    return ip.ipv4_mapped or ip.sixtofour or (ip.teredo[1] if ip.teredo else ip)
