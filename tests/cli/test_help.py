"""The list of commands in `--help`."""

import re


def test_each_command_is_listed_once_under_its_job(cli):
    sections = re.findall(r"^(\w[\w ]+):\n((?:  .*\n)+)", cli("--help").out, re.MULTILINE)
    jobs = {job: re.findall(r"^  (\w\S*)", rows, re.MULTILINE) for job, rows in sections}
    assert "score" in jobs["Score and analyse runs"]
    assert "train" in jobs["Train and study a model"]
    names = [name for names in jobs.values() for name in names]
    assert len(names) == len(set(names)) >= 20
