"""The sample company's web site, with planted faults and mended. It is served on loopback, and really fetched."""

import gzip
import threading
import tomllib
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import TYPE_CHECKING, Any

from agents.core.locales import DATA

if TYPE_CHECKING:
    from jinja2 import Environment

FOLDER = DATA / "demo_site"
_TYPES = {"html": "text/html; charset=utf-8", "txt": "text/plain", "xml": "application/xml"}
_TYPES |= {"svg": "image/svg+xml", "css": "text/css"}
_REDIRECTS = {"/our-story": "/story", "/story": "/about"}
_sites: dict[tuple[str, bool], "_Site"] = {}
_starting = threading.Lock()


def address(language: str, *, mended: bool = False) -> str:
    """Its home page. Each copy is served from first use, on a port of its own."""
    with _starting:
        if (language, mended) not in _sites:
            _sites[language, mended] = _Site(language, mended)
        return _sites[language, mended].home


def addresses() -> list[str]:
    return [site.home for site in list(_sites.values())]


def name_of(url: str) -> str | None:
    """A lasting name for a demo site, as its port changes. The mended copy is the same site, later."""
    return next((f"demo {site.language}" for site in list(_sites.values()) if url.startswith(site.home)), None)


class _Site(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, language: str, mended: bool) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.language, self.mended = language, mended
        self.home = f"http://127.0.0.1:{self.server_port}/"
        self.text = tomllib.loads((FOLDER / f"{language}.toml").read_text(encoding="utf-8"))
        threading.Thread(target=self.serve_forever, args=(3600,), name="demo-site", daemon=True).start()

    def render(self, name: str, path: str) -> str:
        template = _templates().get_template(name)
        return template.render(self.text, mended=self.mended, origin=self.home.rstrip("/"), path=path)

    def handle_error(self, request: Any, client_address: Any) -> None:
        """A crawl that is stopped hangs up."""


class _Handler(BaseHTTPRequestHandler):
    server: _Site
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    timeout = 30

    def do_GET(self) -> None:
        path = self.path.partition("?")[0]
        name = path[1:] if "." in path else f"{path[1:] or 'index'}.html"
        exists = name in _templates().list_templates() and not name.startswith("_")
        body = self.server.render(name if exists else "_not_found.html", path).encode()
        self.send_response(301 if path in _REDIRECTS else 200 if exists else 404)
        if path in _REDIRECTS:
            self.send_header("Location", _REDIRECTS[path])
        if self.server.mended and "gzip" in self.headers.get("Accept-Encoding", ""):
            body = gzip.compress(body)
            self.send_header("Content-Encoding", "gzip")
        self.send_header("Content-Type", _TYPES[name.rpartition(".")[2] if exists else "html"])
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    do_HEAD = do_GET

    def log_message(self, format: str, *args: Any) -> None:
        pass


@cache
def _templates() -> "Environment":
    from jinja2 import Environment, FileSystemLoader

    return Environment(loader=FileSystemLoader(FOLDER / "site"), autoescape=True, trim_blocks=True, lstrip_blocks=True)
