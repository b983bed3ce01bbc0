"""Take every picture of the README and the manual, from a real dashboard in Chromium.

It needs what `./scripts/test` installs, and fetches the published runs of SpanBERT into a
temporary store. Name pictures to take only those: `python scripts/take_pictures.py overview`.
"""

import os
import runpy
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from playwright.sync_api import Browser, sync_playwright

ROOT = Path(__file__).resolve().parents[1]
DRIVER = runpy.run_path(str(ROOT / "tests" / "support" / "dashboard.py"))
"""The browser tests' functions, which start a dashboard and wait for its pages."""
WIDTH = 1280
CONFLATED_PRONOUNS = "run=bert&type=conflated_entities&mention_type=pronoun"
SECOND_OF_THEM = "biography_brothers_0:conflated_entities:290-290@bert"
SMOOTH_TEXT = ("--font-render-hinting=none", "--enable-font-subpixel-positioning")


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


def main(names: list[str]) -> None:
    known = [picture.name for scene in SCENES for picture in scene.pictures]
    if unknown := [name for name in names if name not in known]:
        raise SystemExit(f"There is no picture {unknown[0]!r}. Choose from: {', '.join(known)}.")
    with sync_playwright() as playwright:
        browser = DRIVER["launch_chromium"](playwright, *SMOOTH_TEXT)
        for scene in SCENES:
            if pictures := [each for each in scene.pictures if each.name in (names or known)]:
                with tempfile.TemporaryDirectory() as folder:
                    take(scene, pictures, browser, Path(folder))


if __name__ == "__main__":
    main(sys.argv[1:])
