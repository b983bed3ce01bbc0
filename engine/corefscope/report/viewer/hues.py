"""Entity colours. There are more entities than hues, so those that meet in the text differ."""

from collections import defaultdict

from corefscope.documents import Clustering
from corefscope.report.elements.palette import Colour

# The first few, which go to the largest entities, lie furthest apart for colour-blind readers.
HUES = (
    Colour("#1f5fe0", "#6ea4ff"),
    Colour("#b84f00", "#ff9d4d"),
    Colour("#007a5e", "#3fd6a8"),
    Colour("#b0269c", "#f58ae0"),
    Colour("#826b00", "#e8cf45"),
    Colour("#00759e", "#4fd0f5"),
    Colour("#6d3be0", "#b79cff"),
    Colour("#c92138", "#ff8590"),
    Colour("#447a00", "#9fdb55"),
)
NO_HUE = -1
"""For a system entity that stands for no gold entity: grey."""

_NEIGHBOURS = 10


def assign_hues(entities: Clustering) -> list[int]:
    """A hue for each entity: largest first, the one least seen near its mentions.

    It depends on these entities alone, so a gold entity has one colour beside every system.
    """
    in_order = sorted((span, index) for index, entity in enumerate(entities) for span in entity)
    owners = [index for _, index in in_order]
    places = defaultdict(list)
    for place, index in enumerate(owners):
        places[index].append(place)
    hues = [NO_HUE] * len(entities)
    uses = [0] * len(HUES)
    for index in sorted(places, key=lambda index: -len(places[index])):
        clashes = [0.0] * len(HUES)
        for place in places[index]:
            for near in range(max(0, place - _NEIGHBOURS), min(len(owners), place + _NEIGHBOURS)):
                if (hue := hues[owners[near]]) != NO_HUE:
                    clashes[hue] += 1 / abs(near - place)
        hues[index] = min(range(len(HUES)), key=lambda hue: (clashes[hue], uses[hue]))
        uses[hues[index]] += len(places[index])
    return hues
