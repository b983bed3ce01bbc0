"""The command line: a package for each job, with a thin module for each command."""
