"""The rows on what grows: a tangled document, a huge entity, and the number of runs."""

import random
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from statistics import median

import numpy as np
from scipy.sparse import coo_array, eye_array, hstack
from scipy.sparse.csgraph import min_weight_full_bipartite_matching

from benchmarking.commands import check
from benchmarking.dashboard import first_chart
from benchmarking.timing import COREFSCOPE, Bench, Command, Cost, Row, time_row
from corefscope.documents import Clustering, Corpus, Document, Provenance, Run, clustering
from corefscope.formats import write_corpus
from corefscope.metrics import count_table, scores
from corefscope.store import Store

_MENTIONS = 40_000
_ENTITY = 1_000
_RUNS = 50


def ceaf(bench: Bench) -> Iterator[Row]:
    """Time CEAF on a tangled document.

    Both sides start from the entities. Ours works out every other metric as well.
    """
    gold, system = (_random_entities(seed) for seed in (0, 1))

    def ours() -> float:
        counts = count_table(gold={"d": gold}, system={"d": system})
        return float(scores(counts.totals)["ceaf_e"].recall)

    def theirs() -> float:
        return _scipy_ceaf(gold, system) / len(gold)

    check("CEAF-e recall", ours(), theirs(), 1e-9)
    rounds = [(_seconds(ours), _seconds(theirs)) for _ in range(bench.repeats)]
    here, there = map(median, zip(*rounds, strict=True))
    name = f"Every metric, on {_MENTIONS:,} randomly clustered mentions"
    yield Row(name, "the four CEAFs by SciPy's sparse matching", here, there, most=1)


def _random_entities(seed: int) -> Clustering:
    chance = random.Random(seed)
    entities: list[list[tuple[int, int]]] = [[] for _ in range(_MENTIONS // 4)]
    for word in range(_MENTIONS):
        chance.choice(entities).append((word, word))
    return clustering(entities)


def _scipy_ceaf(gold: Clustering, system: Clustering) -> float:
    """Solves φ1 to φ4, and returns φ4's total."""
    owner = {span: number for number, entity in enumerate(system) for span in entity}
    pairs = np.array([(row, owner[span]) for row, entity in enumerate(gold) for span in entity])
    shared = coo_array((np.ones(len(pairs)), pairs.T), (len(gold), len(system))).tocsr().tocoo()
    sizes = (
        np.array(list(map(len, gold)))[shared.row] + np.array(list(map(len, system)))[shared.col]
    )
    total = 0.0
    for phi in (2 * shared.data == sizes, shared.data > 0, shared.data, 2 * shared.data / sizes):
        # A column for each gold entity lets it stay alone. Adding 1 keeps every edge an edge.
        edges = coo_array((phi + 1.0, (shared.row, shared.col)), shared.shape)
        graph = hstack([edges, eye_array(len(gold))], format="csr")
        rows, columns = min_weight_full_bipartite_matching(graph, maximize=True)
        total = float(graph[rows, columns].sum()) - len(gold)
    return total


def _seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def export(bench: Bench) -> Iterator[Row]:
    def cost(size: int) -> Cost:
        gold, system = _one_entity(bench.work.folder, size)
        out = bench.work.folder / f"export-{size}.zip"
        return bench.cost([*COREFSCOPE, "export", gold, system, "--syntax", "words", "--out", out])

    small, large = cost(_ENTITY), cost(10 * _ENTITY)
    name = f"`export`, an entity of {10 * _ENTITY:,} mentions"
    yield time_row(name, f"one of {_ENTITY:,}", large, small, most=10)


def _one_entity(folder: Path, size: int) -> list[Path]:
    """The system misses every other mention, and adds a wrong one in its place."""
    words = ("Ada", "saw", "it", ".") * size
    gold = [(4 * n, 4 * n) for n in range(size)]
    system = [(4 * n + 2 * (n % 2),) * 2 for n in range(size)]
    paths = [folder / f"entity-{size}-{side}.jsonlines" for side in ("gold", "system")]
    for path, entity in zip(paths, (gold, system), strict=True):
        document = Document("d", words, tuple(range(0, len(words), 4)), clustering([entity]))
        write_corpus(Corpus("d", (document,)), path)
    return paths


def runs(bench: Bench) -> Iterator[Row]:
    """Time ranking as the number of runs grows.

    Each store is ranked once before it is timed, which fills its cache.
    """
    stores = [_store_of(bench, seeds) for seeds in (range(_RUNS), (0, 5))]
    beside = "the same with two"
    warm = [replace(bench, cache=store / "cache") for store in stores]
    jobs: list[Command] = [
        [*COREFSCOPE, "rank", "work", "--json", "--runs", store] for store in stores
    ]
    many, two = (each.cost(job) for each, job in zip(warm, jobs, strict=True))
    yield time_row(
        f"`rank` of {_RUNS} stored runs, the first time", beside, many, two, most=_RUNS / 2
    )
    many, two = (each.in_turn([job])[0] for each, job in zip(warm, jobs, strict=True))
    yield time_row(f"`rank` of {_RUNS} stored runs", beside, many, two, most=3)
    of_many, of_two = map(first_chart, warm, stores)
    yield Row(f"Dashboard: first page with {_RUNS} stored runs", beside, of_many, of_two, most=3)


def _store_of(bench: Bench, seeds: range | tuple[int, ...]) -> Path:
    """Five seeds make a system. Each loses 3% of the mentions of the work's own."""
    store = Store(bench.work.folder / f"store-of-{len(seeds)}")
    runs = []
    for seed in seeds:
        chance = random.Random(seed)
        predictions = {
            key: replace(
                found,
                entities=clustering(
                    [s for s in e if chance.random() > 0.03] for e in found.entities
                ),
                detection=None,
                links={},
            )
            for key, found in bench.work.run.predictions.items()
        }
        system = f"system{seed // 5}"
        runs.append(
            Run(f"{system}-{seed % 5}", predictions, "work", None, Provenance(system=system))
        )
    store.save(replace(bench.work.gold, name="work", splits={}, split=None), runs)
    return store.home
