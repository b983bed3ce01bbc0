"""Document keys: their spellings, and the genre that they tell."""

import re
import unicodedata

_HEADER = re.compile(r"(.*?)(?:[;,]\s{0,9}part\s{0,9}(\d{1,9}))?[;\s]{0,9}", re.I | re.S)
_PART = re.compile(r"(.+)_(0|[1-9]\d{0,2})", re.S | re.A)
_PADDED_PART = re.compile(r"[_:/ -](?:part[_ -]?)?0*(\d{1,3})$")
_SUFFIX = re.compile(r"\.(?:txt|xml|jsonl?|jsonlines|\w{0,12}conllu?)(?=(?:_\d+)?$)")
_GENRE = re.compile(r"(bc|bn|mz|nw|pt|tc|wb)(?:[/_:]|$)|(?:GUM|GENTLE|AMALGUM)_([a-z]+)_")


def key_of_header(header: str) -> str:
    """Make a document's key from its header: `(id); part 000` gives `id_0`.

    Either half may be missing.
    """
    match = _HEADER.fullmatch(re.sub(r"^#\s*begin document", "", header).strip())
    assert match
    name, part = match[1].strip(), match[2]
    if name.startswith("(") and name.endswith(")"):
        name = name[1:-1]
    return f"{name}_{int(part)}" if name and part else name


def name_and_part(key: str) -> tuple[str, int]:
    match = _PART.fullmatch(key)
    return (match[1], int(match[2])) if match else (key, 0)


def spellings(key: str) -> tuple[str, str, str, str]:
    """Ever looser forms of a key: itself; normalised; without part 0; without its folders."""
    name = key_of_header(key)
    name = unicodedata.normalize("NFC", name).casefold().replace("\\", "/")
    normal = _SUFFIX.sub("", _PADDED_PART.sub(r"_\1", name))
    partless = normal.removesuffix("_0")
    return key, normal, partless, partless.rpartition("/")[2]


def as_custom_id(key: str) -> str:
    """Spell a key as Anthropic's batches require, with only ASCII letters, digits, `_` and `-`."""
    return re.sub(r"[^A-Za-z0-9_-]", "_", key_of_header(key))


def genre_of(key: str) -> str:
    match = _GENRE.match(key)
    return (match[1] or match[2]) if match else ""
