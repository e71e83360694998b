"""Times a request phase by phase, on a fresh connection, as a first-time visitor meets it."""

import socket
import time
from contextlib import ExitStack, suppress
from http.client import HTTPException, HTTPResponse
from itertools import pairwise
from statistics import median
from typing import Any, NamedTuple

from agents.crawler import client, urls
from agents.crawler.scope import guarded_socket

MAX_BYTES = 5 * 2**20


class Phases(NamedTuple):
    """In seconds."""

    dns: float
    connect: float
    tls: float
    wait: float  # for the server to begin its answer
    first_byte: float  # all of the above
    last_byte: float  # and the rest of the HTML


def measure(url: str, *, trusted: bool, vpn: bool = False) -> Phases:
    """Raises OSError if no answer comes."""
    name, port = urls.host_and_port(url)
    name = name.strip("[]")
    headers = client.HEADERS | {"Host": urls.host(url), "Connection": "close"}
    request = "\r\n".join([f"GET {urls.path(url)} HTTP/1.1", *map(": ".join, headers.items()), "", ""]).encode()
    secure = client.tls() if url.startswith("https") else None
    marks = [time.perf_counter()]
    with ExitStack() as sockets:
        addresses = socket.getaddrinfo(name, port, type=socket.SOCK_STREAM)
        marks.append(time.perf_counter())
        connection = _connect(addresses, sockets, trusted, vpn)
        marks.append(time.perf_counter())
        if secure:
            connection = sockets.enter_context(secure.wrap_socket(connection, server_hostname=name))
        marks.append(time.perf_counter() if secure else marks[-1])
        connection.sendall(request)
        answer = sockets.enter_context(HTTPResponse(connection))
        try:
            answer.begin()
            marks.append(time.perf_counter())
            ended = _read_to_end(answer, marks[-1] + client.REQUEST_SECONDS)
        except HTTPException:
            raise ConnectionResetError from None
    phases = (after - before for before, after in pairwise(marks))
    return Phases._make([*phases, marks[-1] - marks[0], ended - marks[0]])


def _read_to_end(answer: HTTPResponse, deadline: float) -> float:
    """The time at which the last byte came, or at which we stopped waiting for it."""
    size = 0
    while size < MAX_BYTES and time.perf_counter() < deadline and (chunk := answer.read1(2**18)):
        size += len(chunk)
    return time.perf_counter()


def medians(samples: list[Phases]) -> Phases:
    return Phases._make(map(median, zip(*samples, strict=True)))


def _connect(addresses: list[Any], sockets: ExitStack, trusted: bool, vpn: bool) -> socket.socket:
    for info in sorted(addresses, key=lambda info: info[0] != socket.AF_INET):  # a dead IPv6 route would be timed too
        with suppress(OSError):
            connection = sockets.enter_context(guarded_socket(info, trusted=trusted, vpn=vpn))
            connection.settimeout(client.REQUEST_SECONDS)
            connection.connect(info[4])
            return connection
    raise ConnectionRefusedError
