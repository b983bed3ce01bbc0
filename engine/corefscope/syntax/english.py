"""English word lists, and the heads and tags that they and capitalisation give alone."""

from collections.abc import Sequence

from corefscope.documents import Document, Span


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


FIRST_PERSON = _words("i me my mine myself we us our ours ourselves")
SECOND_PERSON = _words("you your yours yourself yourselves ya thyself")
THIRD_PERSON = _words(
    "he him his himself she her hers herself it its itself they them their theirs themselves 'em em"
)
DEMONSTRATIVES = _words("this that these those")
_INTERROGATIVES = _words("who whom whose which what when where how whoever whomever whatever")
_INDEFINITES = _words(
    "one all few several some many most none noone nobody nothing anybody anyone"
    " everybody everyone everything somebody someone something"
)
PRONOUNS = (
    FIRST_PERSON | SECOND_PERSON | THIRD_PERSON | DEMONSTRATIVES | _INTERROGATIVES | _INDEFINITES
)
POSSESSIVE_MARKERS = _words("'s ’s ' ’")
DETERMINERS = _words("the a an another each every any no both either neither all some")
PREPOSITIONS = _words(
    "about above across after against along among around as at before behind below beside between"
    " by during for from in including inside into like near of on outside over since through to"
    " toward towards under until upon with within without"
)
RELATIVES = _words("who whom whose which that where when why")
_ENDS_A_PHRASE = PREPOSITIONS | RELATIVES | _words(", : ; ( -lrb- -- — –")


def is_punctuation(word: str) -> bool:
    return not any(character.isalnum() for character in word) or word in ("-LRB-", "-RRB-")


def guess_head(words: Sequence[str], span: Span) -> int:
    """Guess a span's head: the last real word before the start of any postmodifier."""
    head = span.start
    for index in range(span.start + 1, span.end + 1):
        word = words[index].lower()
        if word in _ENDS_A_PHRASE and "-" not in (words[index - 1], *words[index + 1 : index + 2]):
            if words[head].lower() not in DETERMINERS and not is_punctuation(words[head]):
                break
        elif word not in POSSESSIVE_MARKERS and not is_punctuation(word):
            head = index
    return head


def guess_tags(document: Document) -> tuple[str, ...]:
    """Penn tags as far as spelling shows them: DT, POS, NNP, or else NN."""
    vocabulary = set(document.words)
    starts = set(document.sentence_starts)

    def tag(index: int, word: str) -> str:
        if word.lower() in DETERMINERS:
            return "DT"
        if word in POSSESSIVE_MARKERS:
            return "POS"
        only_by_position = index in starts and word.lower() in vocabulary
        return "NNP" if word[:1].isupper() and not only_by_position else "NN"

    return tuple(tag(index, word) for index, word in enumerate(document.words))
