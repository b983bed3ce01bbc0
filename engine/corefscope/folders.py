"""Where corefscope keeps what it can compute or download again."""

import os
from pathlib import Path

from platformdirs import user_cache_path


def cache_folder(name: str) -> Path:
    """A folder under COREFSCOPE_CACHE, or under the platform's cache. It may not exist yet."""
    return Path(os.environ.get("COREFSCOPE_CACHE") or user_cache_path("corefscope")) / name
