"""The shape of the import graph, beyond the layers that import-linter checks."""

from graphlib import TopologicalSorter

import grimp


def test_no_modules_import_each_other_in_a_circle():
    """Imports inside functions and under TYPE_CHECKING count too. A failure lists the circle."""
    graph = grimp.build_graph("corefscope", "corefscope_dashboard", cache_dir=None)
    imports = {
        name: graph.find_modules_directly_imported_by(name) - {name} for name in graph.modules
    }
    assert "corefscope.analysis.scored" in imports["corefscope.analysis.evaluation"]
    TopologicalSorter(imports).prepare()
