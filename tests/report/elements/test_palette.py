from itertools import combinations

import numpy as np
import pytest

from corefscope.analysis.errors.taxonomy import ErrorType
from corefscope.documents import Provenance
from corefscope.report.elements import palette
from corefscope.report.elements.runs import colour_slots, letter_order

# Machado, Oliveira and Fernandes (2009), at full severity, on linear RGB.
VISION = {
    "usual": np.eye(3),
    "protan": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deutan": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritan": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}
TO_XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])


def linear(colour):
    value = np.array(list(bytes.fromhex(colour[1:]))) / 255
    return np.where(value <= 0.04045, value / 12.92, ((value + 0.055) / 1.055) ** 2.4)


def cielab(colour, vision):
    xyz = TO_XYZ @ np.clip(np.array(vision) @ linear(colour), 0, 1) / TO_XYZ.sum(axis=1)
    x, y, z = np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116)
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


def contrast(first, second):
    darker, lighter = sorted(TO_XYZ[1] @ linear(colour) + 0.05 for colour in (first, second))
    return lighter / darker


@pytest.mark.parametrize("mode", palette.MODES)
@pytest.mark.parametrize("vision", VISION)
def test_the_colours_of_a_set_stay_apart(mode, vision):
    for colours in (palette.ERRORS.values(), palette.RUNS):
        for pair in combinations(colours, 2):
            first, second = (cielab(colour.of(mode), VISION[vision]) for colour in pair)
            assert np.linalg.norm(first - second) > 15, pair


@pytest.mark.parametrize("mode", palette.MODES)
def test_text_and_marks_meet_wcag_contrast(mode):
    page = palette.BACKGROUND.of(mode)
    for colour in (palette.TEXT, palette.MUTED, palette.ACCENT, *palette.ERRORS.values()):
        assert contrast(colour.of(mode), page) >= 4.5, colour
    for colour in palette.RUNS:
        assert contrast(colour.of(mode), page) >= 3, colour


def test_each_error_type_has_a_colour_and_each_light_colour_one_dark_twin():
    assert list(palette.ERRORS) == list(ErrorType)
    assert len({colour.light for colour in palette.ALL}) == len(palette.ALL)


def test_a_run_keeps_its_colour_unless_another_chosen_run_has_it():
    available = list("abcdefgh")
    assert colour_slots(["b"], available) == [1]
    assert colour_slots(["c", "a"], available) == [2, 0]
    assert colour_slots(["a", "g"], available) == [0, 1]
    assert colour_slots(["g", "a"], available) == [1, 0]


def test_a_and_b_come_first_and_an_oracle_last():
    runs = {"helped": Provenance(oracle="gold spans")} | dict.fromkeys("xyz", Provenance())
    assert letter_order(runs) == ["x", "y", "z", "helped"]
    assert letter_order(runs, b="x") == ["y", "x", "z", "helped"]
    assert letter_order(runs, "helped", "z") == ["helped", "z", "x", "y"]
    assert letter_order(runs, "y", "y") == letter_order(runs, "y", "gone") == [*"yxz", "helped"]
    assert letter_order({"x": Provenance()}, b="x") == ["x"]
