"""The shape of the code."""

import ast
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parent.parent / "constraint_extractor"
PLUGIN = PACKAGE.with_name("fairseq_plugin")
# Imports point only down this list. The modules at the top of the package are below all of it.
LAYERS = """cli server report missing translation engines terms search scoring checking align documents
    matching sample corpus formats languages markup""".split()
MODULES = sorted(PACKAGE.rglob("*.py"))


def imported(source, package):
    """The full name of everything that the source imports, in either kind of statement."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


def imports_of(file):
    return set(imported(file.read_text(), ".".join(file.relative_to(PACKAGE.parent).parts[:-1])))


def layer_of(file):
    return file.relative_to(PACKAGE).parts[0]


def rank(layer):
    return LAYERS.index(layer) if layer in LAYERS else len(LAYERS)


def test_every_kind_of_import_is_seen():
    source = "import a.cli\ndef f():\n    from .. import mt\n    from ..terms.model import M"
    assert set(imported(source, "a.formats")) == {"a.cli", "a.mt", "a.terms.model.M"}


def test_every_folder_is_a_layer():
    assert {layer_of(file) for file in MODULES if file.parent != PACKAGE} == set(LAYERS)


def test_imports_point_down():
    upward = [
        (str(file.relative_to(PACKAGE)), name)
        for file in MODULES
        for name in imports_of(file)
        if name.startswith(f"{PACKAGE.name}.") and file.name != "__main__.py"
        if rank(name.split(".")[1]) < rank(layer_of(file))
    ]
    assert upward == []


def test_no_imports_go_in_a_circle():
    names = {".".join(f.relative_to(PACKAGE.parent).with_suffix("").parts): f for f in MODULES}
    graph = {
        name: {module for full in imports_of(file) for module in (full, full.rpartition(".")[0])}
        for name, file in names.items()
    }
    assert len(list(TopologicalSorter(graph).static_order())) > len(names)


@pytest.mark.parametrize(
    ("library", "allowed"),
    [
        ("fairseq", ()),
        ("fairseq_plugin", ("engines",)),
        ("torch", ("engines",)),
        ("transformers", ("engines",)),
    ],
)
def test_heavy_libraries_stay_in_their_folders(library, allowed):
    users = [f for f in MODULES if library in {name.split(".")[0] for name in imports_of(f)}]
    users = [file for file in users if file.name != "generation.py"]  # it is called by transformers
    assert [file.name for file in users if layer_of(file) not in allowed] == []


def test_only_the_languages_folder_tests_for_a_language():
    tests = [
        f"{file.name}:{node.lineno}"
        for file in [*MODULES, *PLUGIN.rglob("*.py")]
        if "languages" not in file.parent.parts[-2:]
        for node in ast.walk(ast.parse(file.read_text()))
        if isinstance(node, ast.Compare)
        if any(getattr(part, "value", None) in ("ja", "en") for part in ast.walk(node))
    ]
    assert tests == []
