"""Take every picture of the README and the manual, from a real dashboard in Chromium.

It needs what `./scripts/test` installs, and fetches the published runs of SpanBERT into a
temporary store. Name pictures to take only those: `python scripts/take_pictures.py overview`.
"""

import os
import re
import runpy
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

from playwright.sync_api import Browser, sync_playwright

from corefscope.report.elements import palette
from corefscope.report.elements.assets import plotly_script

ROOT = Path(__file__).resolve().parents[1]
DRIVER = runpy.run_path(str(ROOT / "tests" / "support" / "dashboard.py"))
"""The browser tests' functions, which start a dashboard and wait for its pages."""
WIDTH = 1280
CONFLATED_PRONOUNS = "run=bert&type=conflated_entities&mention_type=pronoun"
SECOND_OF_THEM = "biography_brothers_0:conflated_entities:290-290@bert"
SMOOTH_TEXT = ("--font-render-hinting=none", "--enable-font-subpixel-positioning")
SPEED = "accuracy-and-speed"
_SPEED_ROW = re.compile(r"^\| `(\S+)` \| ([\d.]+) \| ([\d,]+) \| ([\d,]+) \|", re.MULTILINE)


class Picture(NamedTuple):
    name: str
    address: str
    height: int


class Scene(NamedTuple):
    """The commands to run first, the arguments of a dashboard, and the pictures to take of it."""

    commands: list[str]
    dashboard: str
    pictures: list[Picture]


SCENES = [
    Scene(
        [
            "convert sample --out gold.conll",
            "convert bert-base --gold sample --out bert.jsonlines",
            "convert roberta-base --gold sample --out roberta.jsonlines",
        ],
        "--gold gold.conll --system bert.jsonlines --system roberta.jsonlines",
        [
            Picture("overview", "overview", 1000),
            Picture("errors", f"errors?{CONFLATED_PRONOUNS}&error={SECOND_OF_THEM}", 740),
            Picture("compare", "compare", 860),
        ],
    ),
    Scene([], "", [Picture("documents", "documents?document=fiction_goat", 860)]),
    Scene(
        ["fetch counter-gap spanbert"],
        "",
        [Picture("spanbert", "compare?section=spanbert", 480)],
    ),
]


def take(scene: Scene, pictures: list[Picture], browser: Browser, folder: Path) -> None:
    store = {"COREFSCOPE_HOME": str(folder / "store")}
    for command in scene.commands:
        arguments = [sys.executable, "-m", "corefscope", *command.split()]
        subprocess.run(arguments, cwd=folder, env=os.environ | store, check=True)
    with (
        DRIVER["running_dashboard"](*scene.dashboard.split(), env=store, cwd=folder) as dashboard,
        browser.new_context(color_scheme="light", device_scale_factor=1.5) as context,
    ):
        DRIVER["admit"](context)
        context.set_default_timeout(300_000)
        page = context.new_page()
        for picture in pictures:
            page.set_viewport_size({"width": WIDTH, "height": picture.height})
            DRIVER["visit"](page, f"{dashboard.url}/{picture.address}")
            path = ROOT / "docs" / "images" / f"{picture.name}.png"
            page.screenshot(path=path, animations="disabled")
            print(f"Wrote {path.relative_to(ROOT)}")


def draw_speed(browser: Browser) -> None:
    """Draw accuracy against speed, from the table of the shipped models in the manual."""
    manual = (ROOT / "docs" / "reference" / "shipped-models.md").read_text(encoding="utf-8")
    rows = _SPEED_ROW.findall(manual.partition("## Speed")[2])
    traces: list[dict[str, Any]] = [
        {
            "type": "scatter",
            "mode": "markers+text",
            "name": precision,
            "x": [float(row[column].replace(",", "")) for row in rows],
            "y": [float(row[1]) for row in rows],
            "text": [row[0] if precision == "int8" else "" for row in rows],
            "textposition": "middle right",
            "cliponaxis": False,
            "marker": {"size": 11, "color": palette.run_colour(0), "symbol": symbol},
        }
        for column, precision, symbol in ((2, "float32", "circle-open"), (3, "int8", "circle"))
    ]
    lines = [
        {"type": "line", "layer": "below", "x0": slow, "x1": quick, "y0": f1, "y1": f1}
        | {"line": {"color": "#d0d4dc"}}
        for slow, quick, f1 in zip(traces[0]["x"], traces[1]["x"], traces[0]["y"], strict=True)
    ]
    layout = {
        "xaxis": {"title": {"text": "Words a second on one core"}, "rangemode": "tozero"},
        "yaxis": {"title": {"text": "CoNLL F1 on OntoGUM test"}},
        "shapes": lines,
        "legend": {"orientation": "h", "y": 1.12},
        "margin": {"t": 30, "r": 90},
        "font": {"size": 14},
    }
    with browser.new_page(viewport={"width": 760, "height": 400}, device_scale_factor=1.5) as page:
        page.set_content('<body style="margin:0"><div id="chart" style="height:100vh"></div>')
        page.add_script_tag(path=plotly_script())
        page.evaluate("(all) => Plotly.newPlot('chart', ...all).then(() => {})", [traces, layout])
        page.screenshot(path=ROOT / "docs" / "images" / f"{SPEED}.png")
    print(f"Wrote docs/images/{SPEED}.png")


def main(names: list[str]) -> None:
    known = [picture.name for scene in SCENES for picture in scene.pictures] + [SPEED]
    if unknown := [name for name in names if name not in known]:
        raise SystemExit(f"There is no picture {unknown[0]!r}. Choose from: {', '.join(known)}.")
    with sync_playwright() as playwright:
        browser = DRIVER["launch_chromium"](playwright, *SMOOTH_TEXT)
        if SPEED in (names or known):
            draw_speed(browser)
        for scene in SCENES:
            if pictures := [each for each in scene.pictures if each.name in (names or known)]:
                with tempfile.TemporaryDirectory() as folder:
                    take(scene, pictures, browser, Path(folder))


if __name__ == "__main__":
    main(sys.argv[1:])
