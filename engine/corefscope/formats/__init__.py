"""Reading the files that coreference tools write, and writing the three that most tools read."""

from corefscope.formats.description import Description, describe
from corefscope.formats.loading import Upload, read_corpus, read_run
from corefscope.formats.plain_text import read_text, text_document
from corefscope.formats.table import FORMATS
from corefscope.formats.writing import write_corpus
from corefscope.options import ReadOptions

__all__ = [
    "FORMATS",
    "Description",
    "ReadOptions",
    "Upload",
    "describe",
    "read_corpus",
    "read_run",
    "read_text",
    "text_document",
    "write_corpus",
]
