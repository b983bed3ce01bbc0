"""The English names of languages."""

from collections.abc import Mapping
from functools import cache


@cache
def language_names() -> Mapping[str, str]:
    """By ISO 639 code, as Unicode's CLDR has them."""
    from babel import Locale

    return dict(Locale("en").languages)
