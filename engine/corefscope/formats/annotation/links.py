"""Entities from links between mentions."""

from collections.abc import Iterable

from corefscope.formats.reading import Oddity

OTHER_RELATION = Oddity("other_relation", "relation", "passed over {} other than coreference")


def entity_names(mentions: Iterable[str], links: Iterable[tuple[str, str]]) -> dict[str, str]:
    """For each mention, one that stands for all that it is linked to, however indirectly."""
    parents = {mention: mention for mention in mentions}

    def root(mention: str) -> str:
        while (parent := parents[mention]) != mention:
            parents[mention] = mention = parents[parent]
        return mention

    for one, other in links:
        parents[root(one)] = root(other)
    return {mention: root(mention) for mention in parents}
