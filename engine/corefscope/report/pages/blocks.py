"""The blocks that pages are made of, beside `Table`, `Chart` and `View`. Their text is plain."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from corefscope.report.elements.charts import Chart
from corefscope.report.elements.links import Href, Link
from corefscope.report.elements.signing import Stamp
from corefscope.report.elements.tables import Table
from corefscope.report.pages.query import Control
from corefscope.report.viewer import View

if TYPE_CHECKING:
    from corefscope.analysis.evaluation import Evaluation
    from corefscope.report.viewer.excerpts import Entry, Items


@dataclass(frozen=True)
class Text:
    """A sentence or a paragraph, followed by its links."""

    text: str
    kind: Literal["paragraph", "answer", "callout", "caution", "note", "hint"] = "paragraph"
    """An answer is a page's finding, set large. A note is set small. A hint is a note about the
    screen ("Click a number…"), which files and the terminal leave out."""
    lead: str = ""
    """Bold words before the text."""
    links: Sequence[Link] = ()


@dataclass(frozen=True)
class Card:
    """A block of ready-made HTML, with sentences that replace it where there is no browser."""

    html: Callable[[Href], str]
    sentences: Sequence[str] = ()


@dataclass(frozen=True)
class Empty:
    """A message that says why there is nothing to show, and what to do."""

    title: str
    advice: str
    links: Sequence[Link] = ()


@dataclass(frozen=True, eq=False)
class Files:
    """A table that the screen only offers to save, because it shows the same in another form."""

    source: Table
    narrow: Callable[[Table], Table] = lambda table: table
    """Makes the table to save from `source`. It runs only then, so its rows are up to date."""

    @property
    def table(self) -> Table:
        return self.narrow(self.source)


@dataclass(frozen=True, eq=False)
class Evidence:
    """Errors or passages to read in their text. Elsewhere than on the screen, it is `table`."""

    evaluations: Sequence["Evaluation"]
    items: "Items"
    table: Table
    asked: str = ""
    """Names the click that opened the list. The page scrolls to the list when this changes."""
    parameter: str = "error"
    """Where the address names the chosen item."""
    beside: bool = True
    """Whether an error is drawn in every run, or only in its own."""
    linked: bool = True
    """False for runs that are not the chosen ones, which the Documents page does not have."""
    opens: Callable[["Entry"], Link | None] | None = None
    """What opens an item in its document, if that takes other runs than the chosen ones."""
    links: Sequence[Link] = ()
    """They follow the title, such as one that closes the list."""


@dataclass(frozen=True)
class Wait:
    """A message for the screen while the page's next block is computed.

    Not for use inside a part.
    """

    text: str


@dataclass(frozen=True, eq=False)
class Widget:
    """A place for what only the dashboard can do, such as a form or a button that fetches."""

    name: str
    arguments: Mapping[str, Any] = field(default_factory=dict)
    """Keywords for the function that the dashboard's page has under this name."""


@dataclass(frozen=True, eq=False)
class Part:
    """Blocks that belong together, with or without a heading."""

    title: str = ""
    blocks: Sequence["Block"] = ()
    note: str = ""
    hint: str = ""
    """Follows the note, on the screen only."""
    controls: Sequence["Block"] = ()
    """They stand on the heading's line."""
    layout: Literal["stack", "row", "bar"] = "stack"
    """A row sets its blocks side by side where there is room. A bar is a line of controls."""
    folded: bool = False
    """Whether only the title shows until it is clicked."""
    name: str = ""
    """For a style sheet: the part has the class `st-key-NAME`. It must be unique on its page."""
    asked: str = ""
    """As `Evidence` has it, for a part that a click opens."""


@dataclass(frozen=True)
class Section:
    """A chapter of an export."""

    title: str
    blocks: Sequence["Block"]


Block: TypeAlias = (
    Table
    | Chart
    | View
    | Text
    | Card
    | Empty
    | Files
    | Evidence
    | Control[Any]
    | Wait
    | Widget
    | Part
)


def row(*blocks: Block, name: str = "") -> Part:
    """Put blocks side by side."""
    return Part(blocks=blocks, layout="row", name=name)


def bar(*blocks: Block) -> Part:
    """Put controls together in one bar."""
    return Part(blocks=blocks, layout="bar")


def folded(table: Table) -> Part:
    """Fold a table away behind its title."""
    return Part(table.title, [table], folded=True)


def walk(blocks: Iterable[Block]) -> Iterator[Block]:
    """Every block in reading order, each part before what it holds."""
    for block in blocks:
        yield block
        if isinstance(block, Part):
            yield from walk([*block.controls, *block.blocks])


def tables_in(blocks: Iterable[Block]) -> list[Table]:
    """Every table that the blocks show or offer to save."""
    return [
        block if isinstance(block, Table) else block.table
        for block in walk(blocks)
        if isinstance(block, Table | Files | Evidence)
    ]


def signed(blocks: Iterable[Block], stamp: Stamp) -> Iterator[Block]:
    """The blocks, with the stamp on each table and chart that has none of its own."""
    for block in blocks:
        if isinstance(block, Table):  # noqa: SIM114 (each branch has its own type)
            yield stamp.on(block)
        elif isinstance(block, Chart):
            yield stamp.on(block)
        elif isinstance(block, Files):
            yield replace(block, source=stamp.on(block.source))
        elif isinstance(block, Evidence):
            yield replace(block, table=stamp.on(block.table))
        elif isinstance(block, Part):
            inner, controls = (list(signed(each, stamp)) for each in (block.blocks, block.controls))
            yield replace(block, blocks=inner, controls=controls)
        else:
            yield block
