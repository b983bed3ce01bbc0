"""The process that `corefscope dashboard` starts. Its one argument holds the options, as JSON."""

import gc
import json
import sys

from corefscope.cli.console import fail
from corefscope.options import ReadOptions, Scoring
from corefscope.problems import CorefscopeError
from corefscope.store.opening.groups import parse_groups
from corefscope_dashboard import running, sources
from corefscope_dashboard.server import serve


def main() -> None:
    # A corpus is millions of objects that never become garbage: look for cycles seldom.
    gc.set_threshold(100_000, 20, 100)
    # While one thread computes, the one that answers the browser has to get its turn soon.
    sys.setswitchinterval(0.001)
    options = json.loads(sys.argv.pop(1))
    try:
        sources.launch = sources.Launch(
            options["gold"],
            options["systems"],
            Scoring(**options["scoring"]),
            ReadOptions(**options["reading"]),
            parse_groups(options["groups"]),
            options["by"],
        )
        running.launch(**options["models"], reading=sources.launch.reading)
        serve(**options["server"])
    except CorefscopeError as error:
        fail(error)
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
