"""Times prediction beside coref-hoi, with the same BERT-base weights and the same documents.

    python scripts/benchmark_engine.py path/to/coref-hoi

It needs `corefscope fetch ontogum:dev`, about 16 GB of memory (for coref-hoi) and ten minutes.
Each engine has a process of its own with one thread. They take turns on each document, and the
time is processor time from words to entities. The head's weights are random: speed does not
depend on them, and any weights must give both engines the same entities.
"""

import argparse
import collections
import collections.abc
import logging
import multiprocessing
import sys
import tempfile
import threading
import time
import types
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

import psutil
import torch

from corefscope.documents import Candidate, Corpus, Document, Span
from corefscope.neural.coarse_to_fine.decoding import entities_of
from corefscope.neural.conversion import convert_checkpoint
from corefscope.neural.devices import Precision, choose_runtime
from corefscope.neural.model import load_model
from corefscope.neural.prediction import predict_run
from corefscope.store import Store

ENCODER = "google-bert/bert-base-cased"
SWITCHES = "use_metadata use_features use_segment_distance model_heads use_width_prior "
SWITCHES += "use_distance_prior fine_grained"
HOI_SETTINGS = {
    "bert_pretrained_name_or_path": ENCODER,
    "max_segment_len": 128,
    "max_training_sentences": 11,
    "max_span_width": 30,
    "top_span_ratio": 0.4,
    "max_top_antecedents": 50,
    "max_num_extracted_spans": 3900,
    "max_num_speakers": 20,
    "ffnn_size": 3000,
    "ffnn_depth": 1,
    "feature_emb_size": 20,
    "dropout_rate": 0.3,
    "coref_depth": 1,
    "higher_order": "attended_antecedent",
    "loss_type": "marginalized",
    "genres": ["bc", "bn", "mz", "nw", "pt", "tc", "wb"],
    **dict.fromkeys(SWITCHES.split(), True),
}

Engine = Callable[[Document], Sequence[Candidate]]
_engine: list[Engine] = []
"""In a worker process, the engine that it holds."""


class Trial(NamedTuple):
    """One engine's output, with the time and memory that it took."""

    candidates: Sequence[Candidate]
    seconds: float
    megabytes: float
    """Peak resident memory above that of the loaded, warmed-up engine."""


def coref_hoi(checkout: Path, save_as: Path) -> Engine:
    """Set up coref-hoi with its own preprocessing, model and decoding.

    It is adapted only to today's Python and libraries.
    """
    vars(collections)["Iterable"] = collections.abc.Iterable
    sys.modules["pyhocon"] = types.ModuleType("pyhocon")  # It only reads the settings file.
    sys.path.insert(0, str(checkout))
    logging.disable()
    torch.manual_seed(0)
    model = import_module("model").CorefModel(HOI_SETTINGS, torch.device("cpu")).eval()
    model.bert.config.return_dict = False
    torch.save(model.state_dict(), save_as)
    preprocess, tensorize = import_module("preprocess"), import_module("tensorize")
    tokenizer = import_module("util").get_tokenizer(ENCODER)

    def run(document: Document) -> Sequence[Candidate]:
        speakers = document.speakers or [""] * len(document.words)
        lines = []
        for start, end in document.sentences:
            for i in range(start, end + 1):
                speaker = "_".join(speakers[i].split()) or "-"
                lines.append(f"d 0 0 {document.words[i]} - - - - - {speaker} * -")
            lines.append("")
        example = preprocess.get_document(document.key, lines, "english", 128, tokenizer)
        _, arrays = tensorize.Tensorizer(HOI_SETTINGS, tokenizer).tensorize_example(example, False)
        with torch.no_grad():
            output = model(*tensorize.CorefDataProcessor.convert_to_torch_tensor(*arrays)[:7])
        starts, ends, indices, scores = (tensor.tolist() for tensor in output[3:])
        antecedents = model.get_predicted_clusters(starts, ends, indices, scores)[2]
        word = example["subtoken_map"]
        links = zip(starts, ends, antecedents, strict=True)
        return [Candidate(Span(word[s], word[e]), 0, a, 0) for s, e, a in links]

    return run


def ours(model: str | Path, precision: Precision) -> Engine:
    loaded = load_model(model, device="cpu", precision=precision)

    def run(document: Document) -> Sequence[Candidate]:
        found = predict_run(loaded, Corpus("benchmark", (document,))).predictions[document.key]
        return found.detection.candidates if found.detection else ()

    return run


def bare_encoder(model: str) -> Engine:
    """The layers and segments that the compact head reads, and nothing after them."""
    encoder = load_model(model, device="cpu").encoder
    network = encoder.network

    def run(document: Document) -> Sequence[Candidate]:
        with torch.inference_mode():
            for segment in encoder.split(document):
                network(input_ids=torch.tensor([segment.ids]))
        return ()

    return run


def _load(make: Callable[..., Engine], *arguments: object) -> None:
    torch.set_num_threads(1)
    _engine.append(make(*arguments))
    _engine[0](Document("warm-up", tuple("Ada said that she had read it .".split())))


def _measure(document: Document) -> Trial:
    process, finished = psutil.Process(), threading.Event()
    sizes = [process.memory_info().rss]

    def watch() -> None:
        while not finished.wait(0.01):
            sizes.append(process.memory_info().rss)

    threading.Thread(target=watch, daemon=True).start()
    started = time.thread_time()
    candidates = _engine[0](document)
    seconds = time.thread_time() - started
    finished.set()
    return Trial(candidates, seconds, (max(sizes) - sizes[0]) / 1e6)


def worker(make: Callable[..., Engine], *arguments: object) -> ProcessPoolExecutor:
    pool = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))
    pool.submit(_load, make, *arguments).result()
    return pool


def in_turns(
    workers: Mapping[str, ProcessPoolExecutor], documents: Sequence[Document]
) -> dict[str, list[Trial]]:
    trials: dict[str, list[Trial]] = {name: [] for name in workers}
    for document in documents:
        for name, pool in workers.items():
            trials[name].append(pool.submit(_measure, document).result())
    return trials


def links(candidates: Sequence[Candidate]) -> set[tuple[Span, Span | None]]:
    """Collect each candidate's chosen link, for comparing two engines.

    Random weights make a few huge entities, so entities alone would show little.
    """
    return {
        (c.span, candidates[c.antecedent].span if c.antecedent >= 0 else None) for c in candidates
    }


def report(title: str, trials: Mapping[str, list[Trial]], n_words: int) -> None:
    """Print each engine's speed beside the first one's."""
    print(f"\n{title}, {n_words:,} words")
    reference = next(iter(trials.values()))
    for name, own in trials.items():
        seconds = sum(m.seconds for m in own)
        speed = sum(m.seconds for m in reference) / seconds
        line = f"  {name:<14}{n_words / seconds:6.0f} words/s {speed:6.2f} ×"
        line += f"  {own[0].megabytes:7,.0f} MB" if len(own) == 1 else ""
        pairs = [(a.candidates, b.candidates) for a, b in zip(own, reference, strict=True)]
        if own is not reference and (total := sum(len(links(b)) for _, b in pairs)):
            same = sum(len(links(a) & links(b)) for a, b in pairs)
            equal = all(entities_of(a) == entities_of(b) for a, b in pairs)
            line += f"  {same:,} of {total:,} links, {'the same' if equal else 'other'} entities"
        print(line, flush=True)


def joined(documents: Sequence[Document], n_words: int) -> Document:
    words: list[str] = []
    starts: list[int] = []
    for document in documents:
        starts += [len(words) + start for start in document.sentence_starts]
        words += document.words
    return Document("long", tuple(words[:n_words]), tuple(s for s in starts if s < n_words))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("checkout", type=Path, help="a clone of github.com/lxucs/coref-hoi")
    parser.add_argument("--documents", type=int, default=3, help="of OntoGUM dev; default: 3")
    parser.add_argument("--long", type=int, default=4000, help="words in the long document")
    arguments = parser.parse_args()
    if not (arguments.checkout / "tensorize.py").is_file():
        parser.error(f"{arguments.checkout} is not a clone of coref-hoi")
    dev = Store().load_corpus("ontogum:dev").documents
    documents = dev[:: max(1, len(dev) // arguments.documents)][: arguments.documents]
    n_words = sum(len(document.words) for document in documents)
    torch.set_num_threads(1)
    print(choose_runtime("cpu", frozen=False).hardware())

    with tempfile.TemporaryDirectory() as scratch:
        checkpoint, converted = Path(scratch, "model.bin"), Path(scratch, "converted")
        workers = {"coref-hoi": worker(coref_hoi, arguments.checkout.resolve(), checkpoint)}
        convert_checkpoint(checkpoint, ENCODER, converted)
        workers["float32"] = worker(ours, converted, "float32")
        # First, while no memory is left over from another document.
        report(
            "One long document", in_turns(workers, [joined(dev, arguments.long)]), arguments.long
        )
        workers["int8"] = worker(ours, converted, "int8")
        report("OntoGUM dev", in_turns(workers, documents), n_words)
        for pool in workers.values():
            pool.shutdown()

    workers = {
        "bare encoder": worker(bare_encoder, "roberta-base"),
        "with the head": worker(ours, "roberta-base", "float32"),
        "int8": worker(ours, "roberta-base", "int8"),
    }
    report("The shipped roberta-base", in_turns(workers, documents), n_words)


if __name__ == "__main__":
    main()
