"""The Data page: what is stored, and the ways to get more."""

from collections.abc import Iterator, Sequence

from corefscope.report.data import stored
from corefscope.report.elements.links import to
from corefscope.report.pages.blocks import Block, Part, Text, Widget, bar, row
from corefscope.report.pages.query import Query
from corefscope.store import CorpusInfo, RunInfo, Store

ANNOUNCEMENT, DETAILS = "announcement", "details"
"""The page's widgets. Each section but the first is one widget too, under the section's name."""
_SECTIONS = {
    "stored": "Corpora and runs",
    "upload": "Upload files",
    "fetch": "Public corpora",
}


def page(store: Store, query: Query) -> Iterator[Block]:
    section = query.tabs(_SECTIONS, clears=("show", "of"))
    yield bar(section)
    yield Widget(ANNOUNCEMENT)
    if section.value != "stored":
        yield Widget(section.value)
        return
    corpora, runs = store.corpora(), sorted(store.runs(), key=lambda run: run.order)
    lists: list[Block] = [stored.corpora_table(corpora), stored.runs_table(runs)]
    if all(info.shipped for info in corpora):
        more = {"upload": "Upload your own files", "fetch": "Fetch a public corpus"}
        lists.append(Text("", links=[to("data", section=s).named(more[s]) for s in more]))
    lists.append(Text(f"Your corpora and runs are kept in {store.home}", "hint"))
    details = Widget(DETAILS, {"info": _chosen(query, corpora, runs)})
    yield row(Part(blocks=lists, name="lists"), details, name="stored")


def _chosen(
    query: Query, corpora: Sequence[CorpusInfo], runs: Sequence[RunInfo]
) -> CorpusInfo | RunInfo:
    corpus, name = query.one("of"), query.one("show")
    found: list[CorpusInfo | RunInfo] = [
        *(run for run in runs if (run.corpus_label, run.name) == (corpus, name)),
        *(info for info in corpora if (info.name, "") == (corpus, name)),
    ]
    if (corpus or name) and not found:
        query.rejected.append(("a run" if name else "a corpus", [name or corpus]))
    found += [*runs, *corpora]
    return found[0]
