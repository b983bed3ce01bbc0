import pytest


@pytest.mark.parametrize("command", [["score"], ["errors"], ["export", "--out", "unwritten.xlsx"]])
def test_a_stored_corpus_alone_asks_for_a_system(cli, command):
    status, out, err = cli(*command, "sample")
    assert (status, out) == (2, "")
    assert "Name a system after sample" in err and "roberta-base" in err
