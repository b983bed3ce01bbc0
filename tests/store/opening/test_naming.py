from corefscope.store.opening.naming import names_apart


def test_files_of_one_name_take_as_many_folders_as_tell_them_apart(tmp_path):
    paths = [tmp_path / name for name in ("a/1/out", "a/2/out", "b/1/out", "b/1/out", "b/1/own")]
    for path in paths:
        path.mkdir(parents=True, exist_ok=True)
    names = [path.name for path in paths]
    assert names_apart(names[:2], paths[:2]) == ["1-out", "2-out"]
    assert names_apart([*names, "out"], [*paths, "stored"]) == [
        *("a-1-out", "a-2-out", "b-1-out", "b-1-out-2", "b-1-own", "out")
    ]
