import gzip
import re
import warnings

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from playprint.errors import InputError, PlayprintWarning
from playprint.formats import read_recordings
from playprint.tables import read_intervals

FIRST = '(0\n (\n  ("near(a,b)" 10 25)\n  ("goal(é)" 0 4)\n )\n)\n'
SECOND = '(7\n (\n  ("say \\"hi\\"" 12 130)\n )\n)\n'
ROWS = [
    ("jump-over-0", "jump-over", "near(a,b)", 10, 25),
    ("jump-over-0", "jump-over", "goal(é)", 0, 4),
    ("jump-over-7", "jump-over", 'say "hi"', 12, 130),
]


@pytest.fixture(scope="module")
def write(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lisp")

    def write(content=FIRST + SECOND, name="ww3d-jump-over.lisp"):
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return folder / name

    return write


def test_the_authors_file_converts_to_its_published_rows(real_data, run):
    run("convert", real_data / "activities/raw/ww3d-approach.lisp", "--out", "out.parquet")
    published = pl.read_parquet(real_data / "activities/ww3d.parquet").filter(label="approach")
    converted = pl.read_parquet("out.parquet")
    assert converted.columns == published.columns
    assert converted.rows() == published.rows()


def test_the_authors_files_together_make_an_intervals_table(real_data):
    with pytest.warns(PlayprintWarning, match="apart from earlier ones"):
        frame = read_recordings(real_data / "activities/raw")
    alone = read_recordings(real_data / "activities/raw/chpt1-approach.lisp")
    assert frame["episode"].n_unique() == 25 + read_intervals(alone).frame["episode"].n_unique()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends_change_nothing(write, encoding, newline):
    text = ("; a note\n" + FIRST + SECOND).replace("\n", newline)
    assert read_recordings(write(text.encode(encoding))).rows() == ROWS


def test_a_gzipped_file_without_a_hyphen_is_labelled_with_its_name(write):
    path = write(gzip.compress(SECOND.encode()), "push.LISP.gz")
    assert read_recordings(path).row(0)[:2] == ("push-7", "push")


def test_comments_are_skipped_but_not_within_names(write):
    text = '#| ("a #| nested |#\n |# (1 ; ) "\n (("a;b #|c\\\\" -1 2.5)))'
    assert read_recordings(write(text)).row(0)[2:] == ("a;b #|c\\", -1.0, 2.5)


def test_episodes_of_one_name_are_kept_apart(write):
    paths = [write(SECOND, "a-push.lisp"), write(SECOND * 2, "b-push.lisp")]
    with pytest.warns(PlayprintWarning, match=r"b-push\.lisp: kept 2 episodes apart"):
        assert read_recordings(paths)["episode"].to_list() == ["push-7", "push-7#2", "push-7#3"]


def test_roles_apply_as_they_do_for_tables(write):
    frame = read_recordings(write(), hidden="GOAL*", time_unit=10, columns={"player": "@file"})
    assert frame["hidden"].to_list() == [False, True, False]
    assert frame["end"].to_list() == [2.5, 0.4, 13.0]
    assert set(frame["player"]) == {"ww3d-jump-over"}


def test_a_hidden_pattern_that_matches_nothing_is_reported(write):
    with pytest.warns(PlayprintWarning, match='no fluent matches --hidden "mood"'):
        assert not read_recordings(write(), hidden="mood")["hidden"].any()


def test_episodes_without_intervals_are_counted(write):
    with pytest.warns(PlayprintWarning, match="line 7: left out 2 episodes"):
        assert read_recordings(write(FIRST + "(1 ()) (2 NIL)")).rows() == ROWS[:2]


def test_a_file_cut_anywhere_keeps_its_whole_episodes(write):
    for length in range(1, len(SECOND.rstrip())):
        with pytest.warns(PlayprintWarning, match="cut short; kept 1 whole episode"):
            assert read_recordings(write(FIRST + SECOND[:length])).rows() == ROWS[:2]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (FIRST[:20], "line 3: the file ends before any episode is whole"),
        ("; nothing\n", "line 1: the file ends without an interval"),
        (FIRST.replace("25", "2x"), 'line 3: found "2x" where a number for the end'),
        (FIRST.replace("25", "9" * 5000), "line 3: found"),
        (FIRST.replace("25", "5"), "line 3: .* ends at 5, before its start at 10"),
        (FIRST.replace('b)"', "b)"), "line 3: found .* where a fluent's name"),
        (FIRST.replace("near(a,b)", ""), "line 3: found .* where a fluent's name"),
        (FIRST.replace("25)", "25"), "line 4: found .* ends the interval"),
        (FIRST[:-2] + SECOND, "line 6: found .* ends the episode"),
        (FIRST + ")", "line 7: found .* where an episode should begin"),
        ("#|\n|#\n(defun f ())", 'line 3: found "defun"'),
        ("(" * 100_000, "line 1: found"),
    ],
    ids=lambda value: value[-25:],
)
def test_damage_is_refused_with_its_file_and_line(write, text, message):
    with pytest.raises(InputError, match=rf"ww3d-jump-over\.lisp, {message}"):
        read_recordings(write(text))


PIECES = st.sampled_from([b"(", b")", b'"', b"\\", b";", b"#|", b"|#", b"\n", b"1e99", b"nil"])
EDITS = st.tuples(st.integers(0, 90), st.integers(0, 6), PIECES | st.binary(max_size=3))


@settings(max_examples=200)
@given(st.lists(EDITS, min_size=1, max_size=3))
def test_any_damage_gives_sound_intervals_or_a_refusal_with_a_line(write, edits):
    data = (FIRST + SECOND).encode()
    for position, length, piece in edits:
        data = data[:position] + piece + data[position + length :]
    refusal = None
    with warnings.catch_warnings(action="ignore", category=PlayprintWarning):
        try:
            frame = read_recordings(write(data))
        except InputError as error:
            refusal = str(error)
    if refusal:
        assert re.search(r"ww3d-jump-over\.lisp, line \d+: ", refusal)
    else:
        assert frame.height == frame.filter(pl.col("start") <= pl.col("end")).height > 0
