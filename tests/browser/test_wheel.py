"""The wheel, installed outside the checkout with only the dependencies that it declares."""

import json
import shutil
import subprocess
import sys
import sysconfig
import venv
import zipfile
from importlib.metadata import PathDistribution, distribution
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from playwright.sync_api import expect

from support.dashboard import follow, visit

ROOT = Path(__file__).parents[2]
PACKAGES = {
    "engine/corefscope": "corefscope",
    "dashboard/corefscope_dashboard": "corefscope_dashboard",
    "cached_runs": "corefscope_runs",
}
SAMPLE_RUNS = {path.stem for path in ROOT.glob("cached_runs/runs/sample/*.json")}
SCRAPS = shutil.ignore_patterns("__pycache__", ".*")


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """Built in a copy, since setuptools leaves folders behind and reuses them."""
    source = tmp_path_factory.mktemp("source")
    for folder in PACKAGES:
        shutil.copytree(ROOT / folder, source / folder, ignore=SCRAPS)
    for file in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / file, source)
    build = "from setuptools.build_meta import build_wheel; build_wheel('dist')"
    run(sys.executable, "-c", build, cwd=source)
    return next(source.glob("dist/*.whl"))


def test_it_is_small_and_holds_every_file_of_the_packages(wheel):
    source = wheel.parents[1]
    expected = {
        f"{package}/{path.relative_to(source / folder).as_posix()}"
        for folder, package in PACKAGES.items()
        for path in (source / folder).rglob("*")
        if path.is_file() and "__pycache__" not in path.parts
    }
    with zipfile.ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if ".dist-info/" not in name} == expected
    assert wheel.stat().st_size < 25e6


def link_dependencies(needer, site, extras=()):
    """In place of a download: link what it needs, and no more, from the tests' environment."""
    for needed in map(Requirement, needer.requires or ()):
        if needed.marker and not any(needed.marker.evaluate({"extra": e}) for e in ("", *extras)):
            continue
        found = distribution(needed.name)
        assert needed.specifier.contains(found.version, prereleases=True), needed
        tops = {file.parts[0] for file in found.files} - {"..", "__pycache__"}
        new = [top for top in tops if not (site / top).is_symlink()]
        for top in new:
            (site / top).symlink_to(found.locate_file(top))
        if new or needed.extras:
            link_dependencies(found, site, needed.extras)


@pytest.fixture(scope="module")
def python(wheel, tmp_path_factory):
    folder = tmp_path_factory.mktemp("environment")
    venv.create(folder, symlinks=True)
    paths = sysconfig.get_paths("venv", vars={"base": folder, "platbase": folder})
    python, site = shutil.which("python", path=paths["scripts"]), Path(paths["purelib"])
    pip = (sys.executable, "-m", "pip", "--python", python)
    run(*pip, "install", "--no-deps", "--no-index", "--no-compile", wheel)
    link_dependencies(PathDistribution(next(site.glob("corefscope-*.dist-info"))), site)
    assert not (site / "torch").exists()
    return python


def test_its_command_lists_the_shipped_runs_and_asks_for_torch_to_predict(python, home, tmp_path):
    command = shutil.which("corefscope", path=Path(python).parent)
    runs = json.loads(run(command, "list", "sample", "--json", cwd=tmp_path))["runs"]
    assert runs and {found["name"] for found in runs} == SAMPLE_RUNS
    assert all(Path(python).parents[1] in Path(found["path"]).parents for found in runs)
    predict = [command, "predict", "sample", "--model", "roberta-base", "--out", "out.jsonl"]
    refusal = subprocess.run(predict, capture_output=True, text=True, cwd=tmp_path)
    assert refusal.returncode == 2 and "needs the `models` extra" in refusal.stderr


def test_its_dashboard_has_the_sample_runs_the_viewer_and_the_lab(
    python, start_dashboard, page, tmp_path, monkeypatch
):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "executable", python)
        dashboard = start_dashboard(cwd=tmp_path)
    visit(page, dashboard.url)
    expect(page.locator(".cs-badge").get_by_text("roberta-base").first).to_be_visible()
    expect(page.locator(".cs-plot .point").first).to_be_visible()
    follow(page, "./documents")
    expect(page.locator(".mention").first).to_be_visible()
    follow(page, "./lab")
    expect(page.locator(".cs-table, .cs-plot").first).to_be_visible()
    expect(page.locator(".cs-empty")).to_have_count(0)
    follow(page, "./text")
    expect(
        page.get_by_role("heading", name="Running corefscope's models needs torch")
    ).to_be_visible()
    expect(page.locator("code")).to_contain_text("-m pip install")
    expect(page.locator("code")).to_contain_text("transformers")
    assert "Traceback" not in dashboard.log
