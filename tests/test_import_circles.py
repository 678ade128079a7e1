"""No module imports itself by way of others. Imports inside functions, or only for type checks, count too."""

from graphlib import CycleError, TopologicalSorter

import grimp
import pytest


def circle(imports):
    try:
        TopologicalSorter(imports).prepare()
    except CycleError as error:
        return " → ".join(reversed(error.args[1]))
    return None


@pytest.fixture(scope="module")
def imports():
    graph = grimp.build_graph("grapplewise", cache_dir=None)
    return {module: graph.find_modules_directly_imported_by(module) - {module} for module in graph.modules}


def test_there_is_no_import_circle(imports):
    assert circle(imports) is None


def test_a_circle_would_be_found(imports):
    game, systems = "grapplewise.rules.game", "grapplewise.rules.systems"
    assert systems in circle({systems: imports[systems], game: {systems}})
