"""XQuAD, the public set of questions for the downstream task, and its place in the store."""

from pathlib import Path

from corefscope.store.public.corpora import Public

XQUAD = Public(
    name="xquad",
    title="XQuAD",
    description="1,190 English questions on 240 paragraphs of Wikipedia, in SQuAD's format.",
    repository="google-deepmind/xquad",
    commit="7d30520c717524000f0d9d2f9c10a069acd9d285",
    authors="XQuAD is by Mikel Artetxe, Sebastian Ruder and Dani Yogatama, from SQuAD (Rajpurkar"
    " et al. 2016).",
    licence="CC BY-SA 4.0.",
)


def xquad_path(home: Path) -> Path:
    return home / "questions" / f"{XQUAD.name}.json"
