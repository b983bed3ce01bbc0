"""Detect that a JSON object has too many words from its text, before decoding uses the memory."""

import re
from itertools import accumulate

from corefscope.formats import limits

_STRING = r'"(?:[^"\\]++|\\.)*+"'
_WORD_LIST = re.compile(r'"(?:sentences|tokens|cased_words|document|text)"\s*:\s*\[')
_TEXT = re.compile(r'"text"\s*:\s*"')
_SENTENCES = re.compile(r'"sentences"\s*:')
_WORDS = re.compile(rf'"words"\s*:\s*\[((?:[\s,]*+{_STRING})*+)')
_NEAR = 1 << 22


def has_too_many_words(text: str, start: int) -> bool:
    """Whether the object at `start` has too many words.

    It may be cut short, or have others after it.
    """
    most = limits.DOCUMENT_WORDS
    listed = rf"(?:[\s,\[\]]*+{_STRING}){{{2 * most}}}+"  # The margin is for subtokens.
    running = rf'(?:(?:[^"\\ ]++|\\.)++ ++){{{most + 1}}}+'
    for field, words in ((_WORD_LIST, listed), (_TEXT, running)):
        found = field.search(text, start, start + _NEAR)
        if found and re.compile(words).match(text, found.end()):
            return True

    # CoreNLP and Hugging Face have an object for each sentence.
    if not (own := _SENTENCES.search(text, start, start + _NEAR)):
        return False
    following = _SENTENCES.search(text, own.end())
    stop = following.start() if following else len(text)
    lengths = (match[1].count('"') // 2 for match in _WORDS.finditer(text, start, stop))
    return text.count('"word"', start, stop) > most or any(n > most for n in accumulate(lengths))
