from hypothesis import given
from hypothesis import strategies as st

from corefscope.formats.columns.grid import Grid

CELLS = st.text("ab\0é", min_size=1, max_size=17)


@given(st.lists(st.tuples(CELLS, CELLS), min_size=1), st.sampled_from(["", "\n"]))
def test_labels_are_the_cells_whatever_was_read_before(rows, ending):
    grid = Grid(("\n".join(map("\t".join, rows)) + ending).encode(), 1)
    for index in (0, 1, 0, 1):
        assert grid.labels(index) == [row[index] for row in rows]


def test_long_labels_differ_by_any_byte():
    cells = ["a" * before + "b" + "a" * after for before in range(18) for after in range(18)]
    for order in (cells, cells[::-1]):
        assert Grid("\n".join(order).encode(), 1).labels(0) == order


def test_more_labels_than_are_remembered_stay_apart():
    cells = [f"{number:x}" for number in range(50_000)]
    for order in (cells, cells[::-1]):
        assert Grid("\n".join(order).encode(), 1).labels(0) == order


@given(st.lists(st.text("0159:/-²", max_size=10), min_size=1))
def test_numbers_are_those_that_python_reads(cells):
    grid = Grid("".join(f"{cell}\t{cell}\n" for cell in cells).encode(), 1)
    expected = [int(cell) if cell.isdecimal() and len(cell) < 9 else -1 for cell in cells]
    assert grid.numbers(0).tolist() == grid.numbers(1).tolist() == expected
