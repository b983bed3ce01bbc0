"""What a comparison rests on: the documents that were left out, and how unlike the runs are."""

from corefscope.problems import Notice


def about_lacking(notice: Notice) -> bool:
    return notice.code in ("documents_left_out", "missing_documents")
