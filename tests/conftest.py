"""Every test gets an empty data folder, a fixed clock and no model."""

import json
import os
import subprocess
import sys
from uuid import uuid4

import pytest
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis_settings

from agents.core import companies
from agents.core.database import open_stores
from agents.core.llm import capacity
from agents.core.settings import settings
from tests.model_server import ModelServer
from tests.replay import Replay
from tests.support import ROOT, chroma_server, find_postgres, missing, new_database, postgres_server

hypothesis_settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
hypothesis_settings.load_profile("seeded")


@pytest.fixture
def configure(monkeypatch):
    """Changes settings, for this process and those that it starts."""

    def change(**values):
        for name, value in values.items():
            monkeypatch.setenv(name, str(value))
        settings.cache_clear()

    return change


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch, configure):
    for name in list(os.environ):
        if name.startswith(("GLASSDESK_", "OPENAI_")) and name != "GLASSDESK_ENCODER_PATH":
            monkeypatch.delenv(name)
    monkeypatch.chdir(tmp_path)  # away from the developer's .env
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])  # Streamlit's AppTest replaces it
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")  # never the developer's own
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    configure(GLASSDESK_HOME=tmp_path / "home", GLASSDESK_NOW="2027-03-10T09:00", GLASSDESK_TIMEZONE="Asia/Ho_Chi_Minh")
    yield tmp_path / "home"
    open_stores.close()
    capacity.clear_cache()


@pytest.fixture(scope="session")
def servers():
    if not find_postgres():
        missing("PostgreSQL", "install it, for example Debian's postgresql package")
    with postgres_server() as postgres, chroma_server() as chroma:
        yield postgres, chroma


@pytest.fixture
def shared_storage(servers, configure):
    """A new PostgreSQL database and a Chroma server, in place of the embedded ones."""
    postgres, chroma = servers
    configure(GLASSDESK_DATABASE_URL=new_database(postgres), GLASSDESK_CHROMA_URL=chroma.url)


@pytest.fixture(params=["embedded", "servers"])
def either_storage(request):
    """Runs a test on both back ends: `pytest.mark.usefixtures("either_storage")`."""
    if request.param == "servers":
        request.getfixturevalue("shared_storage")
    return request.param


@pytest.fixture
def company():
    """An empty company of the user's own."""
    return companies.named(f"Acme {uuid4().hex[:6]}", create=True)


@pytest.fixture
def model_server():
    server = ModelServer()
    yield server
    server.close()


@pytest.fixture
def replay(request):
    """`replay(case)` is a server that gives that case's answers from the `replays.jsonl` beside the test."""
    servers = []

    def start(case=request.node.name):
        servers.append(Replay(request.path.with_name("replays.jsonl"), case))
        return servers[-1]

    yield start
    for server in servers:
        server.close()
    unanswered = [f"{server.case}: {server.unanswered}" for server in servers if server.unanswered]
    assert not unanswered, "No answer is kept for this request; see tests/replay.py"


@pytest.fixture
def glassdesk():
    """Runs the real command. With `--json`, the result's `records` are its lines."""

    def run(*arguments, lines=(), check=True):
        done = subprocess.run(
            [sys.executable, "-m", "glassdesk", *map(str, arguments)],
            input="".join(f"{line}\n" for line in lines),
            capture_output=True,
            encoding="utf-8",
            timeout=180,
        )
        assert "Traceback" not in done.stderr, done.stderr
        assert not (check and done.returncode), done.stderr
        done.records = [json.loads(line) for line in done.stdout.split("\n") if line and "--json" in arguments]
        return done

    return run
