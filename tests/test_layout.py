"""Imports point one way: pages and the command line, the agents, the profile, the library, the crawler, the core."""

import ast
from graphlib import TopologicalSorter

import pytest

from tests.support import ROOT

BELOW_AGENTS = ["agents.profile", "agents.library", "agents.crawler", "agents.core"]
AGENTS = {f"agents.{graph.parent.name}" for graph in ROOT.glob("agents/*/graph.py")} - {*BELOW_AGENTS}
MAY_IMPORT = {
    "pages": {*AGENTS, *BELOW_AGENTS, "streamlit"},
    "glassdesk": {*AGENTS, *BELOW_AGENTS, "streamlit"},
    **{agent: {*BELOW_AGENTS} for agent in AGENTS},
    **{layer: {*BELOW_AGENTS[at + 1 :]} for at, layer in enumerate(BELOW_AGENTS)},
}
LAYERS = {*MAY_IMPORT, "streamlit", "tests", "benchmarks"}


def imported(file):
    for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{file} hides its layer behind a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("layer", sorted(MAY_IMPORT))
def test_a_layer_imports_only_those_below_it(layer):
    files = list((ROOT / layer.replace(".", "/")).rglob("*.py"))
    forbidden = tuple(f"{other}." for other in LAYERS - MAY_IMPORT[layer] - {layer})
    assert files
    assert not [(file.name, name) for file in files for name in imported(file) if f"{name}.".startswith(forbidden)]


def test_no_modules_import_each_other_in_a_circle():
    files = [file for top in ("agents", "pages", "glassdesk") for file in (ROOT / top).rglob("[!_]*.py")]
    modules = {".".join(file.relative_to(ROOT).with_suffix("").parts): file for file in files}
    needs = {
        module: {part for name in imported(file) for part in (name, name.rpartition(".")[0]) if part in modules}
        for module, file in modules.items()
    }
    assert set(TopologicalSorter(needs).static_order()) == set(modules)  # a circle raises CycleError, which names it
