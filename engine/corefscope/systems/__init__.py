"""Anything that turns a corpus into a run: our models, a language model, or a Python function."""

from corefscope.systems.opening import open_system
from corefscope.systems.protocol import Progress, System, SystemOptions

__all__ = ["Progress", "System", "SystemOptions", "open_system"]
