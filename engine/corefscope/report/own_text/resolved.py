"""Resolved text as HTML, with each replacement marked."""

from collections.abc import Iterable
from html import escape

from corefscope.resolving.replacing import Piece


def pieces_html(pieces: Iterable[Piece]) -> str:
    return f'<p class="cs-resolved" dir="auto">{"".join(map(_piece_html, pieces))}</p>'


def pieces_text(pieces: Iterable[Piece]) -> str:
    """Show replacements in plain text, for a table or a terminal.

    An example: "[She → Ida] left, and so did the keeper[+ (Tom)].".
    """
    return "".join(
        f"[{f'{text} → ' if text else '+'}{replacement}]" if replacement else text
        for text, replacement, _ in pieces
    )


def _piece_html(piece: Piece) -> str:
    if not piece.replacement:
        return escape(piece.text)
    old = f"<del>{escape(piece.text)}</del> " if piece.text else ""
    sure = "" if piece.probability is None else f"<sup>{piece.probability:.0%}</sup>"
    return f"{old}<ins>{escape(piece.replacement)}</ins>{sure}"
