"""Time corefscope beside other tools, and print the ratios that the manual gives.

python scripts/benchmark.py --scorer DIR --berkeley DIR --venv DIR --rows score errors
"""

import argparse
import os
import platform
import sys
import tempfile
from pathlib import Path

from benchmarking import answers, commands, corefud, dashboard, growth, prediction
from benchmarking.timing import HEADER, Bench
from benchmarking.work import COPIES, Work
from corefscope.problems import CorefscopeError

ROWS = {
    "score": commands.score,
    "errors": commands.errors,
    "compare": commands.compare,
    "dashboard": dashboard.actions,
    "scaling": commands.scaling,
    "corefud": corefud.score,
    "answers": answers.score,
    "ceaf": growth.ceaf,
    "export": growth.export,
    "runs": growth.runs,
    "models": prediction.models,
    "fastcoref": prediction.beside_fastcoref,
}
PEERS_NEEDED = {
    "score": ["scorer", "venv"],
    "errors": ["scorer", "berkeley"],
    "corefud": ["corefud", "venv", "corefud_gold", "corefud_system"],
    "fastcoref": ["fastcoref", "fastcoref_model"],
}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--scorer", type=Path, help="a clone of conll/reference-coreference-scorers")
    add("--berkeley", type=Path, help="a clone of jkkummerfeld/berkeley-coreference-analyser")
    add("--corefud", type=Path, help="a clone of ufal/corefud-scorer")
    add("--venv", "--scorch", type=Path, help="an environment with scorch, Udapi and SciPy")
    add("--corefud-gold", type=Path, help="a CorefUD file, which is repeated to 200,000 words")
    add("--corefud-system", type=Path, help="a system's CorefUD file for it")
    add("--fastcoref", type=Path, help="an environment with fastcoref and spaCy's English model")
    add("--fastcoref-model", type=Path, help="a folder with F-coref, or with a model of its size")
    add("--gold", default="ontogum:dev", help="a file or stored corpus, with constituency trees")
    add("--system", default="roberta-base", help="a file or stored run")
    add("--rows", nargs="+", choices=ROWS, default=list(ROWS))
    add("--repeats", type=int, default=5, help="of each quick command; the median counts")
    arguments = parser.parse_args()
    for row in arguments.rows:
        for peer in PEERS_NEEDED.get(row, []):
            if not (path := getattr(arguments, peer)) or not path.exists():
                flag = peer.replace("_", "-")
                parser.error(f"the row {row} needs --{flag}; --rows chooses others")
    if arguments.repeats < 1:
        parser.error("--repeats must be at least 1")
    return arguments


def main() -> bool:
    """Run the benchmarks, and return whether every target was met."""
    arguments = parse_arguments()
    with tempfile.TemporaryDirectory() as folder:
        work = Work(Path(folder), arguments.gold, arguments.system)
        peers = {
            name: getattr(arguments, name) for names in PEERS_NEEDED.values() for name in names
        }
        bench = Bench(work, peers, arguments.repeats)
        documents = work.gold.documents
        print(
            f"{COPIES * len(documents):,} documents, "
            f"{COPIES * sum(len(document.words) for document in documents):,} words. "
            f"Python {platform.python_version()}, {os.cpu_count()} cores, "
            f"load {os.getloadavg()[0]:.1f}.\n\n{HEADER}",
            flush=True,
        )
        met = True
        for name in arguments.rows:
            for row in ROWS[name](bench):
                print(row, flush=True)
                met = met and (isinstance(row, str) or row.met)
    return met


if __name__ == "__main__":
    try:
        sys.exit(not main())
    except CorefscopeError as error:
        sys.exit(f"Error: {error}")
