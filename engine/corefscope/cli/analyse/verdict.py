"""How `compare` and `rank` print a verdict, so that each of its limits is said once."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from corefscope.cli.console import print_blocks

if TYPE_CHECKING:
    from corefscope.analysis.compare.verdicts import Limit
    from corefscope.report.pages.blocks import Block


def repeated_codes(limits: Sequence["Limit"]) -> tuple[str, ...]:
    """The codes of the warnings that would only repeat a printed limit."""
    from corefscope.analysis.compare.limits import NOTICE_CODES

    if any(limit.code == "changed_text" for limit in limits):
        return (*NOTICE_CODES, "unplaced_mention")
    return NOTICE_CODES


def print_verdict(blocks: Iterable["Block"], limits: Sequence["Limit"]) -> None:
    """Print blocks that include each limit's text, and add the flags that would lift the limit.

    A headline or a table that is shown alone must say why there is no winner. Here the limits say
    it, so the headline and the tables do not.
    """
    from corefscope.analysis.compare.verdicts import reason_withheld
    from corefscope.report.elements.tables import Table
    from corefscope.report.pages.blocks import Card, Part, Text

    with_flags = {limit.text: str(limit) for limit in limits}
    reason = reason_withheld(limits)

    def without_reason(text: str) -> str:
        return (
            text.replace(f": {reason}.", ".").replace(f", since {reason}.", ".") if reason else text
        )

    def once(block: "Block") -> "Block":
        if isinstance(block, Part):
            return replace(block, blocks=list(map(once, block.blocks)))
        if isinstance(block, Table):
            return replace(block, note=without_reason(block.note), caution="")
        if isinstance(block, Card):
            return replace(block, sentences=list(map(without_reason, block.sentences)))
        if isinstance(block, Text):
            return replace(block, text=with_flags.get(block.text) or without_reason(block.text))
        return block

    print_blocks(map(once, blocks))
