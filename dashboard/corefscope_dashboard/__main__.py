"""The process that `corefscope dashboard` starts. Its one argument holds the options, as JSON."""

import json
import sys

from corefscope.formats import ReadOptions
from corefscope.problems import CorefscopeError
from corefscope_dashboard import sources
from corefscope_dashboard.server import serve


def main() -> None:
    options = json.loads(sys.argv.pop(1))
    sources.launch = sources.Launch(
        options["gold"],
        options["systems"],
        ReadOptions(**options["gold_options"]),
        ReadOptions(**options["system_options"]),
    )
    try:
        serve(host=options["host"], port=options["port"], browser=options["browser"])
    except CorefscopeError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
