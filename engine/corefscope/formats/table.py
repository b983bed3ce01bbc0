"""The table of all formats. A file belongs to the first one whose `sniff` accepts it."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, NamedTuple

from corefscope.documents import Corpus, Run
from corefscope.formats.annotation import booknlp, brat, label_studio, webanno
from corefscope.formats.columns import conll, conll_writer, conllu, conllua, corefud_writer, gap
from corefscope.formats.marked import answers, grammar, strings
from corefscope.formats.marked import writers as marking
from corefscope.formats.reading import Draft, Reading, Tally
from corefscope.formats.records import docbin, fastcoref, own_fields, stanza, subtokens
from corefscope.formats.records import sentence_offsets as in_sentence
from corefscope.formats.records import word_offsets as in_words
from corefscope.formats.records.objects import Record
from corefscope.formats.source import Source
from corefscope.problems import CorefscopeError


class Clues(NamedTuple):
    """The parts of a file from which its format is recognised."""

    source: Source
    columns: str
    """The first text, with a spreadsheet's habits undone. Empty for JSON."""
    fields: dict[str, Any]
    """Of the first JSON object. Empty for any other file."""
    answers: str = ""
    """The first text, or in JSON the first answers, if a language model may have written it."""


class Format(NamedTuple):
    """One file format: its names, and how to recognise, read and write it."""

    name: str
    """As `--format` takes it."""
    title: str
    sniff: Callable[[Clues], bool]
    read: Callable[[Source, Reading], Iterator[Draft]] | None = None
    """Reads any file as it likes: rows, lines, running text or `records(source)`."""
    read_records: Callable[[Iterable[Record], Reading], Iterator[Draft]] | None = None
    """In place of `read`, for JSON whose every object `sniff` must accept."""
    aliases: tuple[str, ...] = ()
    write: Callable[[Corpus, Run | None, Tally], Iterator[str]] | None = None
    """The lines that hold the run's entities, or else the corpus's."""
    endings: tuple[str, ...] = ()
    """Of the file names that ask for it to be written."""
    together: tuple[str, ...] = ()
    """The endings of files that make one document. In a folder, only the first is opened."""
    unmarked: str = "Its lists of entities are empty."
    """The likely cause, where a file has no mention."""


def _has(field: str) -> Callable[[Clues], bool]:
    return lambda clues: field in clues.fields


def _marked(name: str, title: str, notation: grammar.Notation, **more: Any) -> Format:
    read = partial(answers.read, notation=notation)
    return Format(name, title, lambda c: grammar.notation_of(c.answers) is notation, read, **more)


# fmt: off
TABLE = (
    Format("conll", "CoNLL-2012", lambda c: conll.recognises(c.columns), conll.read,
           aliases=("conll2012", "conll-2012"), write=conll_writer.lines, endings=("conll",),
           unmarked=f"Its last column has no brackets. {conll.FROM_CORENLP}"),
    # A signature line wins over the guesses below, which count columns or look for marks.
    Format("conll-ua", "CoNLL-UA", lambda c: conllua.recognises(c.columns), conllua.read,
           aliases=("conllua",), unmarked="Its IDENTITY column is empty."),
    Format("webanno", "WebAnno or INCEpTION TSV", lambda c: webanno.recognises(c.columns),
           webanno.read, aliases=("inception", "tsv"),
           unmarked="It has no chain layer, and no relations between spans."),
    Format("booknlp", "BookNLP", lambda c: booknlp.recognises(c.columns), booknlp.read,
           together=(".entities", ".tokens", ".quotes", ".supersense", ".book", ".book.html"),
           unmarked="Run BookNLP with entity and coref in its pipeline."),
    Format("gap", "GAP's columns", lambda c: not c.fields and gap.recognises(c.source.opening),
           gap.read),
    Format("brat", "brat", lambda c: brat.recognises(c.source), brat.read,
           together=(".ann", ".txt"), unmarked="It has no T line."),
    Format("label-studio", "Label Studio JSON", lambda c: label_studio.fits(c.fields),
           read_records=label_studio.read, aliases=("labelstudio",),
           unmarked="No task has a labelled span."),
    # Before the looser sniffs: a line of prose can have ten columns, and an answer “clusters”.
    _marked("crac-text", "CRAC plain text", grammar.CRAC,
            aliases=("crac",), write=marking.crac_lines, endings=("txt",)),
    _marked("markdown", "Markdown links", grammar.MARKDOWN,
            aliases=("md",), write=marking.markdown_lines, endings=("md",)),
    _marked("xml", "XML tags", grammar.XML),
    _marked("seq2seq", "<m> marks", grammar.SEQ2SEQ),
    Format("crac-json", "CRAC JSON", lambda c: answers.is_crac_json(c.fields),
           answers.read_crac_json, write=marking.crac_json_lines, endings=("json",)),
    Format("strings", "lists of mention strings", lambda c: strings.has_lists(c.answers),
           answers.read),
    Format("corefud", "CorefUD CoNLL-U", lambda c: conllu.is_corefud(c.columns), conllu.read,
           aliases=("conllu", "conll-u"), write=corefud_writer.lines, endings=("conllu",),
           unmarked=f"No word has Entity= or coref_chains= in MISC. {conll.FROM_CORENLP}"),
    Format("stanza", "Stanza CoNLL-U", lambda c: conllu.recognises(c.columns), conllu.read,
           unmarked="Run Stanza with its coref processor."),
    Format("stanza-json", "Stanza JSON", lambda c: stanza.fits(c.fields), stanza.read,
           unmarked="Run Stanza with its coref processor."),
    Format("bert", "BERT coref or coref-hoi JSON lines", _has("subtoken_map"),
           read_records=subtokens.read_bert, aliases=("spanbert", "coref-hoi")),
    Format("wl-coref", "wl-coref JSON lines", _has("cased_words"),
           read_records=in_words.read_wl_coref),
    Format("maverick", "Maverick JSON", _has("clusters_token_offsets"),
           read_records=in_words.read_maverick),
    Format("corenlp", "CoreNLP JSON", lambda c: in_sentence.is_corenlp(c.fields),
           read_records=in_sentence.read_corenlp),
    Format("preco", "PreCo JSON lines", _has("mention_clusters"),
           read_records=in_sentence.read_preco),
    Format("huggingface", "Hugging Face OntoNotes rows", lambda c: in_sentence.has_rows(c.fields),
           read_records=in_sentence.read_hugging_face),
    Format("allennlp", "AllenNLP JSON", lambda c: in_words.is_allennlp(c.fields),
           read_records=in_words.read_allennlp),
    Format("fastcoref", "fastcoref or LingMess JSON lines", lambda c: fastcoref.fits(c.fields),
           read_records=fastcoref.read, aliases=("lingmess",)),
    Format("jsonlines", "e2e-coref JSON lines", lambda c: in_words.is_e2e(c.fields),
           read_records=in_words.read_e2e, aliases=("jsonl", "e2e", "e2e-coref"),
           write=in_words.e2e_lines, endings=("jsonlines", "jsonl")),
    Format("s2e", "s2e-coref predictions", lambda c: subtokens.is_s2e(c.fields), subtokens.read_s2e,
           aliases=("s2e-coref",)),
    Format("fields", "JSON with fields of its own", lambda c: False, read_records=own_fields.read),
    Format("spacy", "spaCy DocBin", lambda c: docbin.recognises(c.source.data), docbin.read,
           aliases=("docbin",), unmarked="It has no span group called coref_clusters_1."),
    Format("answers", "answers without marks", lambda c: answers.has_answer(c.fields),
           answers.read,
           unmarked="No answer has marks such as [Tom](#cluster_0) or <e1>Tom</e1>."),
)
# fmt: on
FORMATS = {format.name: format.title for format in TABLE}
WRITABLE = tuple(format.name for format in TABLE if format.write)


def format_named(name: str) -> Format:
    for format in TABLE:
        if name.lower() in (format.name, *format.aliases):
            return format
    raise CorefscopeError(f"There is no format {name!r}. Choose from: {', '.join(FORMATS)}.")
