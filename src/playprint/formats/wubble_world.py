"""The `.lisp` files in which the authors of Wubble World keep episodes, as intervals.

A file holds the episodes of one activity, each as `(number (("fluent" start end) ...))`.
"""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple, NoReturn, Unpack

import polars as pl

from playprint.errors import InputError
from playprint.formats.replays import storable_stem
from playprint.messages import count_of, shown
from playprint.progress import counted
from playprint.tables import RoleOptions
from playprint.tables.parsing.decoding import decode
from playprint.tables.parsing.paths import name_of_files
from playprint.tables.parsing.raw_table import RawTable
from playprint.tables.parsing.sources import read_bytes
from playprint.tables.roles import ReadRequest
from playprint.tables.validation.lossless import join_and_warn

# A name ends with its line, so that a lost quote is reported where it happened.
_TOKEN = re.compile(r'\s++|;.*+|#\||[()]|"(?:[^"\\\n]|\\.)*+["\\]?|[^\s();"]++')
_NAME = re.compile(r'"((?:[^"\\]|\\.)*+)"')
_ESCAPE = re.compile(r"\\(.)")
_COMMENT_MARK = re.compile(r"#\||\|#")
# Eighteen digits always fit a 64-bit integer, and two in an exponent keep a float finite.
_EPISODE_NUMBER = re.compile(r"[0-9]{1,18}")
_TIME = re.compile(r"[+-]?[0-9]{1,18}(\.[0-9]++)?([eE][+-]?[0-9]{1,2})?")


class _Interval(NamedTuple):
    fluent: str
    start: float
    end: float
    line: int


class _Episode(NamedTuple):
    number: str
    line: int
    intervals: list[_Interval]


class _CutShortError(Exception):
    """The text ended within an episode or a comment."""


def read_wubble_world(paths: list[Path], /, **options: Unpack[RoleOptions]) -> pl.DataFrame:
    """Read episode, label, fluent, start and end, with every interval as it is written."""
    request = ReadRequest.of(None, options)
    uses: Counter[str] = Counter()
    raws = [_read_file(path, uses) for path in counted("Reading", paths)]
    return join_and_warn(name_of_files(paths), raws, request)


def activity_label(stem: str) -> str:
    """The activity that a file is named for: `jump` for `ww3d-jump.lisp`."""
    return stem.partition("-")[2] or stem


def _read_file(path: Path, uses: Counter[str]) -> RawTable:
    """Read one file. `uses` counts the episodes' names through all files, to keep them apart."""
    text, notes = decode(read_bytes(path), str(path))
    text = re.sub(r"\r\n?", "\n", text)
    episodes = _whole_episodes(_Parser(text, path), notes)
    label = activity_label(storable_stem(path))
    names: list[str] = []
    renamed: list[str] = []
    for episode in episodes:
        name = f"{label}-{episode.number}"
        uses[name] += 1
        if uses[name] > 1:
            name = f"{name}#{uses[name]}"
            renamed.append(name)
        names += [name] * len(episode.intervals)
    if renamed:
        notes.append(
            f"{path}: kept {count_of(len(renamed), 'episode')} apart from earlier ones "
            f"of the same label and number, with names such as {shown(renamed[0])}"
        )
    intervals = [interval for episode in episodes for interval in episode.intervals]
    fluents, starts, ends, lines = zip(*intervals, strict=True)
    clock = pl.Int64 if all(isinstance(time, int) for time in starts + ends) else pl.Float64
    frame = pl.DataFrame(
        {"episode": names, "label": label, "fluent": fluents, "start": starts, "end": ends},
        schema_overrides={"start": clock, "end": clock},
    )
    return RawTable(str(path), frame, lines=pl.Series(lines), path=path, notes=notes)


def _whole_episodes(parser: "_Parser", notes: list[str]) -> list[_Episode]:
    """Return the episodes that are whole and have intervals, and add notes on the rest."""
    episodes: list[_Episode] = []
    try:
        while episode := parser.episode():
            episodes.append(episode)
    except _CutShortError:
        if not episodes:
            parser.refuse("the file ends before any episode is whole; copy it again")
        notes.append(
            f"{parser.path}, line {parser.line}: the file is cut short; "
            f"kept {count_of(len(episodes), 'whole episode')}"
        )
    if not any(episode.intervals for episode in episodes):
        parser.refuse('the file ends without an interval, such as (0 (("moving" 3 8)))')
    if empty := [episode for episode in episodes if not episode.intervals]:
        notes.append(
            f"{parser.path}, line {empty[0].line}: "
            f"left out {count_of(len(empty), 'episode')} without intervals"
        )
    return [episode for episode in episodes if episode.intervals]


class _Parser:
    """Reads this one shape and no other Lisp, so that damage shows at the first wrong token."""

    def __init__(self, text: str, path: Path) -> None:
        self.path = path
        self.line = 1
        """Of the latest token."""
        self._text = text
        self._position = 0
        self._tokens = self._scan()

    def episode(self) -> _Episode | None:
        """Read the next episode, if there is one."""
        token = next(self._tokens, None)
        if token is None:
            return None
        if token != "(":
            self.refuse(f'found {shown(token)} where an episode should begin with "("')
        line, number = self.line, self._take()
        if not _EPISODE_NUMBER.fullmatch(number):
            self._reject(number, "the episode's number")
        intervals = self._intervals()
        self._close("episode")
        return _Episode(number, line, intervals)

    def refuse(self, why: str) -> NoReturn:
        """Raise an error about the current line."""
        raise InputError(f"{self.path}, line {self.line}: {why}") from None

    def _intervals(self) -> list[_Interval]:
        token = self._take()
        if token.lower() == "nil":  # How Lisp prints an empty list.
            return []
        if token != "(":
            self._reject(token, "a list of intervals")
        intervals = []
        while (token := self._take()) != ")":
            if token != "(":
                self._reject(token, 'an interval, such as ("moving" 3 8),')
            intervals.append(self._interval())
        return intervals

    def _interval(self) -> _Interval:
        token = self._take()
        name = _NAME.fullmatch(token)
        fluent = _ESCAPE.sub(r"\1", name[1]) if name else ""
        if not fluent.strip():
            self._reject(token, "a fluent's name in double quotes")
        line, start, end = self.line, self._time("start"), self._time("end")
        # Only after the bracket is it certain that `end` has all its digits.
        self._close("interval")
        if end < start:
            self.refuse(f"{shown(fluent)} ends at {end}, before its start at {start}")
        return _Interval(fluent, start, end, line)

    def _time(self, which: str) -> float:
        token = self._take()
        time = _TIME.fullmatch(token)
        if not time:
            self._reject(token, f"a number for the {which}")
        return float(token) if time.lastindex else int(token)

    def _close(self, what: str) -> None:
        if (token := self._take()) != ")":
            self._reject(token, f'the ")" that ends the {what}')

    def _take(self) -> str:
        token = next(self._tokens, None)
        if token is None:
            raise _CutShortError
        return token

    def _reject(self, token: str, wanted: str) -> NoReturn:
        if self._position == len(self._text) and token not in ("(", ")"):
            raise _CutShortError  # It may be the first half of a good token.
        self.refuse(f"found {shown(token)} where {wanted} should be")

    def _scan(self) -> Iterator[str]:
        line = 1
        while found := _TOKEN.match(self._text, self._position):
            token, self._position = found[0], found.end()
            if token == "#|":
                self.line = line
                self._skip_block_comment()
            elif not token.isspace() and not token.startswith(";"):
                self.line = line
                yield token
            line += self._text.count("\n", found.start(), self._position)

    def _skip_block_comment(self) -> None:
        depth = 1
        for mark in _COMMENT_MARK.finditer(self._text, self._position):
            depth += 1 if mark[0] == "#|" else -1
            if not depth:
                self._position = mark.end()
                return
        raise _CutShortError
