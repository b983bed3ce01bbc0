"""`python -m corefscope`."""

from corefscope.cli.main import main

main()
