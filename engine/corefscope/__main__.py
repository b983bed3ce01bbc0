"""Run the command line as `python -m corefscope`."""

from corefscope.cli.main import main

main()
