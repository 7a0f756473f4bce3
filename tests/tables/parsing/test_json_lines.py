import pytest

from playprint.errors import InputError, PlayprintWarning
from playprint.tables import read_objects, read_tracks

WHOLE = '{"t": 0, "x": 1, "y": 2}\n{"y": 3, "x": 1.5, "t": 1}\n'
ROWS = [(0.0, 1.0, 2.0), (1.0, 1.5, 3.0)]


@pytest.mark.parametrize("tail", ["{", '{"t": 2, "x": 1, "y": 3', '{"a": "b}', '{"a": {"b": 1}'])
def test_a_cut_last_line_leaves_the_whole_lines(file, tail):
    with pytest.warns(PlayprintWarning, match="dropped line 3, the last, which is cut off"):
        assert read_tracks(file(WHOLE + tail, "log.jsonl")).frame.rows() == ROWS


def test_an_array_of_records_reads_like_lines(file):
    array = "[\n" + WHOLE.replace("}\n{", "},\n{") + "]\n"
    assert read_tracks(file(array, "log.json")).frame.rows() == ROWS


@pytest.mark.parametrize("other", ["null", "1.5", '"bot"', "123456789012345678901234567890"])
def test_big_integer_ids_keep_every_digit_beside_other_values(file, recwarn, other):
    ids = ["76561198000000102", "76561198000000103", other]
    log = "".join(f'{{"player": {each}, "t": 0, "x": 1, "y": 2}}\n' for each in ids)
    players = set(read_tracks(file(log, "log.jsonl")).frame["player"])
    assert players == {each.strip('"') for each in ids} - {"null"}


def test_nested_fields_can_be_mapped_and_lists_are_left_out(file):
    path = file('{"t": 0, "pos": {"x": 1, "y": 2}, "items": [1]}\n', "log.ndjson")
    with pytest.warns(PlayprintWarning, match='"items", which holds lists'):
        table = read_tracks(path, columns={"x": "pos.x", "y": "pos.y"})
    assert table.frame.rows() == [(0.0, 1.0, 2.0)]


def test_a_key_that_first_appears_late_is_kept(file):
    log = '{"t":0,"x":1,"y":2}\n' * 500 + '{"t":1,"x":1,"y":2,"hp":5}\n'
    assert read_tracks(file(log, "log.jsonl")).frame["hp"].to_list() == [None] * 500 + [5.0]


def test_an_empty_array_is_a_table_of_no_objects(file):
    assert read_objects(file("[]", "objects.json")).frame.shape == (0, 4)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"t": 0, "x"\n' + WHOLE, "line 1: .* is not a JSON record"),
        (WHOLE + '{"t": 2, "x": 1, "y": 2,}', "line 3: .* is not a JSON record"),
        (WHOLE + '{"t": 2, "x": 1, "x": 5, "y": 2}', 'line 3: .* the key "x" twice'),
        (WHOLE + '\n{"t": 2, "x": "far", "y": 2}', 'line 4: x is "far", not a number'),
        (WHOLE + '{"t": 2, "x": true, "y": 2}', 'line 3: x is "true", not a number'),
        (WHOLE + '{"t": 2, "x": [1], "y": 2}', "x holds lists"),
        (WHOLE + "7", "line 3: 7 is not a record"),
        ('[{"t": 0, "x": 1, "y": 2},\n{"t": 1', "line 2: not a JSON array"),
    ],
)
def test_malformed_json_is_refused_with_its_line(file, content, message):
    with pytest.raises(InputError, match=message):
        read_tracks(file(content, "log.jsonl"))


@pytest.mark.parametrize("tail", ['{"t": 1, "name": "a}', '{"t": 1, "name": "a}\\'])
def test_a_brace_within_a_cut_string_does_not_end_the_record(file, tail):
    with pytest.warns(PlayprintWarning, match="line 2, the last, which is cut off"):
        assert len(read_tracks(file('{"t": 0, "x": 0, "y": 0}\n' + tail, "runs.jsonl"))) == 1
