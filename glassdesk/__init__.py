"""The command line. It parses, calls the agents and prints."""

import sys
from pathlib import Path

_HERE = Path(__file__).resolve().parent
ROOT = _HERE if (_HERE / "app.py").exists() else _HERE.parent  # installed from a wheel, or a checkout


def main() -> None:
    sys.path.insert(0, str(ROOT))  # so that `agents` is ours, whatever else is installed
    from glassdesk.cli import run

    run(sys.argv[1:])
