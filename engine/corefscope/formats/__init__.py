"""Reading the files that coreference tools write, and writing the three that most tools read."""

from corefscope.formats.detection import FORMATS
from corefscope.formats.loading import Upload, read_both, read_corpus, read_run
from corefscope.formats.reading import ReadOptions

__all__ = ["FORMATS", "ReadOptions", "Upload", "read_both", "read_corpus", "read_run"]
