"""What the benchmarks share: an environment for each peer, the last release, and the cost of one process."""

import compileall
import io
import os
import subprocess
import sys
import tarfile
import tempfile
import time
import venv
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock
from platformdirs import user_cache_path

RELEASE = "647447f"  # version 0.2.0
GLASSDESK = [sys.executable, "-m", "glassdesk"]
SENTENCE_TRANSFORMERS = (
    "torch==2.13.0",
    "sentence-transformers",
    "pypdf",
    "langchain-text-splitters",
    "chromadb",
    "langchain-community",
    "beautifulsoup4",
    "lxml",
)


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float  # peak resident memory
    output: str


def peer_python(name: str, *requirements: str) -> Path:
    """The Python of a peer's own environment, made on first use. Peers need other versions than ours."""
    folder = user_cache_path("glassdesk-benchmarks", ensure_exists=True) / name
    python, installed = folder / "bin" / "python", folder / "installed.txt"
    with FileLock(f"{folder}.lock"):
        if not installed.exists() or installed.read_text().split() != list(requirements):
            venv.create(folder, with_pip=True)
            subprocess.run([python, "-m", "pip", "install", "--quiet", *requirements], check=True)
            installed.write_text("\n".join(requirements))
    return python


def released() -> Path:
    """The files of the release that we compare with, unpacked and compiled on first use."""
    folder = user_cache_path("glassdesk-benchmarks", ensure_exists=True) / RELEASE
    with FileLock(f"{folder}.lock"):
        if not folder.exists():
            archive = subprocess.check_output(["git", "archive", RELEASE], cwd=Path(__file__).parent.parent)
            with tarfile.open(fileobj=io.BytesIO(archive)) as files:
                files.extractall(folder, filter="data")
            compileall.compile_dir(folder, quiet=1)
    return folder


def measure(*command: object, stdin: str = "", **environment: object) -> Cost:
    """Run a command to its end, by default on the built-in engine and an empty data folder."""
    with tempfile.TemporaryDirectory() as home, tempfile.TemporaryFile("w+", encoding="utf-8") as given:
        given.write(stdin)
        given.seek(0)
        ours = {"GLASSDESK_HOME": home, "GLASSDESK_ENGINE": "builtin", "PYTHONDONTWRITEBYTECODE": ""}
        env = os.environ | ours | {name: str(value) for name, value in environment.items()}
        began = time.perf_counter()
        process = subprocess.Popen(list(map(str, command)), env=env, stdin=given, stdout=subprocess.PIPE)
        output = process.stdout.read().decode() if process.stdout else ""
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - began
    if status:
        raise SystemExit(f"{command} failed")
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return Cost(seconds, usage.ru_utime + usage.ru_stime, megabytes, output)
