"""Reading and checking a model's settings."""

import re
import subprocess
import sys

import pytest

from corefscope.neural.settings import load_recipe, preset_names
from corefscope.problems import CorefscopeError


@pytest.mark.parametrize("name", preset_names())
def test_a_preset_is_valid_as_it_is_written(name):
    """Presets skip the check. A job's fingerprint uses the `repr`, where 1 and 1.0 differ."""
    preset = load_recipe(name)
    assert repr(preset.changed([])) == repr(preset)


def test_presets_load_without_pydantic():
    code = (
        "import sys; sys.modules['pydantic'] = sys.modules['pydantic_core'] = None;"
        "from corefscope.neural.settings import load_recipe; load_recipe('cpu').over('bert')"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_whole_numbers_and_lists_take_the_declared_types():
    training = load_recipe("cpu").changed(["training.link_biases=[-1, 2]"]).training
    assert repr(training.link_biases) == "(-1.0, 2.0)"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("head.max_width=2.0", "head.max_width must be a whole number, not 2.0."),
        ("head.max_width=true", "head.max_width must be a whole number, not True."),
        ("head.max_width=0", "head.max_width must be above 0, not 0."),
        ("head.dropout=1", "head.dropout must be at least 0 and below 1, not 1."),
        ("head.speaker=1", "head.speaker must be true or false, not 1."),
        ("training.head_rate=inf", "training.head_rate must be a number, not inf."),
        ("encoder.layers=3", "encoder.layers must be a list, not 3."),
        ("encoder.layers=[1, -1]", "encoder.layers must be at least 0, not -1."),
        ("encoder.name=3", "encoder.name must be text, not 3."),
        ("head.width=3", "[head] has no 'width'. It has: max_width, "),
        ("name.x=3", "'name' is not a section."),
    ],
)
def test_a_bad_setting_is_named_with_what_it_must_be(change, message):
    with pytest.raises(CorefscopeError, match=re.escape(message)):
        load_recipe("cpu").changed([change])
