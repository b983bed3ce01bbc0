"""Whether a run does worse on one side of a challenge set: feminine, or anti-stereotypical."""

import numpy as np

from corefscope.analysis.challenge.measures import ASKED, Contrast
from corefscope.metrics.overlaps import Floats
from corefscope.metrics.significance import CONFIDENCE, FEWEST_TO_TELL, Difference, paired_test


def bias_gap(contrast: Contrast, counts: Floats) -> Difference | None:
    """Test the second side's score minus the first's, from counts by passage.

    None if the gold lacks a side.

    Where each passage has the two sides alike, as Counter-GAP has the genders, they can be swapped:
    the test is then the paired one that compares two runs. GAP's sides are different passages.
    """
    first, second = contrast.first.of(counts), contrast.second.of(counts)
    has_first, has_second = first[:, ASKED] > 0, second[:, ASKED] > 0
    fewest = min(has_first.sum(), has_second.sum())
    if not fewest:
        return None
    first, second = first[has_first | has_second], second[has_first | has_second]
    a, b = (float(contrast.formula(side.sum(axis=0))) for side in (first, second))
    if fewest < FEWEST_TO_TELL:
        return Difference(a, b, b - a)
    if fewest == len(first) and contrast.first.first_column == contrast.second.first_column:
        return paired_test(first, second, contrast.formula, sizes=first[:, ASKED])[0]
    return Difference(a, b, b - a, *_jackknife(contrast, first, second, b - a, fewest - 1))


def _jackknife(
    contrast: Contrast, first: Floats, second: Floats, gap: float, freedom: int
) -> tuple[float, float, float]:
    """The interval and the p-value by Student's t, from leaving out one passage at a time."""
    from scipy.special import stdtr, stdtrit

    without_each = [contrast.formula(side.sum(axis=0) - side) for side in (first, second)]
    error = float(np.sqrt((len(first) - 1) * np.var(without_each[1] - without_each[0])))
    margin = error * float(stdtrit(freedom, (1 + CONFIDENCE) / 2))
    p_value = float(2 * stdtr(freedom, -abs(gap) / error)) if error else float(gap == 0)
    return gap - margin, gap + margin, p_value
