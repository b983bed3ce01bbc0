"""One HTML report that holds its charts, examples, scripts and styles, and opens offline."""

import json
from base64 import b64encode
from collections.abc import Iterable, Sequence
from html import escape

from jinja2 import Environment, StrictUndefined

from corefscope import glossary
from corefscope.analysis.challenge.evaluation import challenge_limits
from corefscope.analysis.compare.basis import credits_of
from corefscope.analysis.compare.limits import is_limit, limits_of
from corefscope.problems import counted
from corefscope.report import viewer
from corefscope.report.challenge.overview import score_cards
from corefscope.report.compare.cards import limit_blocks
from corefscope.report.elements.assets import asset, plotly_script, style_sheet
from corefscope.report.elements.charts import Chart, chart_html, chart_payload
from corefscope.report.elements.names import file_stem
from corefscope.report.elements.runs import run_badge, run_description
from corefscope.report.elements.table_html import table_html
from corefscope.report.elements.tables import Table
from corefscope.report.overview.page import Detail, headline
from corefscope.report.pages.blocks import Block, Card, Empty, Evidence, Files, Part, Text
from corefscope.report.writers.block_html import sentence_html
from corefscope.report.writers.contents import Exported, are_whole, sections
from corefscope.report.writers.parts import NO_FOCUS, Focus
from corefscope.report.writers.single import TABLE_FORMATS


def blocks_html(blocks: Iterable[Block]) -> str:
    """Render blocks for a page that has no server, without their controls, hints and links."""
    return "\n".join(map(_block, blocks))


def _block(block: Block) -> str:
    if isinstance(block, Table | Files | Evidence):
        return _table(block if isinstance(block, Table) else block.table)
    if isinstance(block, Chart):
        payload = escape(json.dumps(chart_payload(block)))
        return f'<div class="cs-block" data-chart="{payload}">{chart_html(block)}</div>'
    if isinstance(block, viewer.View):
        return f'<div class="cs-block">{block.html(assets=False)}</div>'
    if isinstance(block, Part):
        return _part(block)
    if isinstance(block, Card | Empty) or (isinstance(block, Text) and block.kind != "hint"):
        return sentence_html(block, lambda _: None)
    return ""


def _part(part: Part) -> str:
    inside = blocks_html(part.blocks)
    if part.layout == "row":
        halves = "".join(f"<div>{_block(block)}</div>" for block in part.blocks)
        inside = f'<div class="cs-panels">{halves}</div>'
    inside = _block(Text(part.note)) + inside if part.note else inside
    if part.folded:
        return f'<details class="cs-more"><summary>{escape(part.title)}</summary>{inside}</details>'
    return f"<h3>{escape(part.title)}</h3>{inside}" if part.title else inside


def _table(table: Table) -> str:
    downloads = "".join(
        f'<a href="data:{kind.media_type};base64,{b64encode(kind.write(table)).decode()}" '
        f'download="{escape(table.key + kind.suffix)}">{kind.label}</a>'
        for kind in TABLE_FORMATS
    )
    note = _block(Text(table.page_note, "note")) if table.page_note else ""
    return (
        '<div class="cs-block"><div class="cs-heading">'
        f'<h3 class="cs-title">{escape(table.file_title)}</h3>'
        f'<div class="cs-formats">{downloads}</div></div>{note}{table_html(table)}</div>'
    )


def report_html(
    evaluations: Exported, slots: Sequence[int] | None = None, focus: Focus = NO_FOCUS
) -> str:
    """Render the whole report. `slots` are the runs' places in the palette."""
    slots = slots or range(len(evaluations))
    first = evaluations[0]
    notices = [n for each in evaluations for n in each.notices if not is_limit(n)]

    chapters = list(sections(evaluations, slots, focus))
    if are_whole(evaluations):
        own = evaluations[0]
        limits, opening = limits_of(evaluations), headline(Detail(evaluations, slots))
        about = f"{own.singletons_note} {glossary.SINGLETON} {own.match_note}"
        syntax = own.syntax.note
    else:
        limits, opening = challenge_limits(evaluations), score_cards(evaluations, slots)
        about, syntax = first.gold.partial_note, ""
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    return environment.from_string(asset("report.html")).render(
        first=first,
        evaluations=evaluations,
        slots=slots,
        size=(
            counted(len(first.gold.documents), "document"),
            counted(sum(len(document.words) for document in first.gold.documents), "word"),
        ),
        about=about,
        about_signatures=glossary.SIGNATURE,
        syntax=syntax,
        cautions=limit_blocks(limits),
        warnings=list(dict.fromkeys(notice.message for notice in notices)),
        credits=credits_of([each.run for each in evaluations]),
        headline=opening,
        sections=chapters,
        style=style_sheet() + asset("report.css"),
        plotly=plotly_script().read_text(encoding="utf-8"),
        chart_script=asset("chart.js"),
        viewer_script=viewer.assets_html(),
        blocks_html=blocks_html,
        run_badge=run_badge,
        run_description=run_description,
        file_stem=file_stem,
    )
