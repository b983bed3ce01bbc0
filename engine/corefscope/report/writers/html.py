"""One HTML report that holds its charts, examples, scripts and styles, and opens offline."""

import json
from base64 import b64encode
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from jinja2 import Environment, StrictUndefined

from corefscope.analysis.compare.basis import about_lacking, credits_of
from corefscope.analysis.errors.taxonomy import ErrorType
from corefscope.analysis.evaluation import Evaluation
from corefscope.analysis.findings import findings
from corefscope.problems import counted
from corefscope.report import viewer
from corefscope.report.elements.assets import asset, style_sheet
from corefscope.report.elements.charts import Chart, chart_html, chart_payload, plotly_script
from corefscope.report.elements.names import file_stem
from corefscope.report.elements.runs import run_badge, run_description
from corefscope.report.elements.table_html import table_html
from corefscope.report.elements.tables import Table
from corefscope.report.overview.cards import example_of, headline
from corefscope.report.writers.contents import sections, stamp
from corefscope.report.writers.parts import NO_FOCUS, Focus
from corefscope.report.writers.single import TABLE_FORMATS


class _Download(NamedTuple):
    label: str
    name: str
    address: str


def report_html(
    evaluations: Sequence[Evaluation], slots: Sequence[int] | None = None, focus: Focus = NO_FOCUS
) -> str:
    """`slots` are the runs' places in the palette."""
    slots = slots or range(len(evaluations))
    first, signed = evaluations[0], stamp(evaluations)
    notices = [n for each in evaluations for n in each.notices if not about_lacking(n)]

    def payload(chart: Chart) -> str:
        return json.dumps(chart_payload(signed.on(chart)))

    def downloads(table: Table) -> Iterator[_Download]:
        for kind in TABLE_FORMATS:
            data = b64encode(kind.write(signed.on(table))).decode()
            name = file_stem(table.name or table.title) + kind.suffix
            yield _Download(kind.label, name, f"data:{kind.media_type};base64,{data}")

    found = filter(None, (example_of(evaluations, slots, kind) for kind in ErrorType))
    # One misplaced piece can be the example of two types, and its card names both.
    examples = {(each.error.document, each.error.spans): each.view for each in found}

    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    return environment.from_string(asset("report.html")).render(
        first=first,
        evaluations=evaluations,
        slots=slots,
        size=(
            counted(len(first.gold.documents), "document"),
            counted(sum(len(document.words) for document in first.gold.documents), "word"),
        ),
        left_out=signed.caution,
        warnings=list(dict.fromkeys(notice.message for notice in notices)),
        credits=credits_of([each.run for each in evaluations]),
        headline=headline(evaluations, slots, findings(evaluations)),
        sections=list(sections(evaluations, slots, focus)),
        examples=[view.html(assets=False) for view in examples.values()],
        style=style_sheet() + asset("report.css"),
        plotly=plotly_script().read_text(encoding="utf-8"),
        chart_script=asset("chart.js"),
        viewer_script=viewer.assets_html(),
        is_table=lambda item: isinstance(item, Table),
        chart_html=chart_html,
        payload=payload,
        table_html=table_html,
        downloads=downloads,
        run_badge=run_badge,
        run_description=run_description,
        file_stem=file_stem,
    )
