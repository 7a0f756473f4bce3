"""The paper's analysis of the study's answers: Figures 4 to 6, and the length threshold."""

import math
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple, Self

import numpy as np
import polars as pl
from scipy.stats import pearsonr

from playprint.errors import InputError
from playprint.kernels import Floats
from playprint.learning.bootstrap import mean_interval
from playprint.messages import count_of

CHANCE = 1 / 3  # of agreeing, among three paths
CONFIDENCE = 0.95
# With fewer, Rice's rule leaves under four answers to a bin.
FEWEST_ANSWERS = 30


@dataclass(frozen=True)
class Bin:
    """`agreement` is the share of answers that chose the nearest path; an empty bin has none."""

    low: float
    high: float
    answers: int
    agreement: float | None

    @property
    def centre(self) -> float:
        return (self.low + self.high) / 2


class Threshold(NamedTuple):
    """`length` is where the agreement first rises to `level`, or None if it starts there."""

    level: float
    length: float | None


@dataclass(frozen=True)
class StudyResults:
    """`interval` is that of `agreement`, over participants. One participant gives none."""

    answers: pl.DataFrame
    agreement: float
    interval: tuple[float, float] | tuple[None, None]
    by_intra_distance: list[Bin]
    r: float
    p: float
    by_length: list[Bin]
    threshold: Threshold

    @classmethod
    def of(cls, answers: pl.DataFrame) -> Self:
        if len(answers) < FEWEST_ANSWERS:
            raise InputError(
                f"the figures need at least {FEWEST_ANSWERS} answers, and the study has only "
                f"{count_of(len(answers), 'answer')}; collect more with playprint play --study"
            )
        lengths, intra = answers["length"].to_numpy(), answers["intra_distance"].to_numpy()
        if not (np.ptp(lengths) and np.ptp(intra)):
            raise InputError("all answers are to one scene; the figures need several")
        agrees = answers["agrees"].cast(pl.Float64).to_numpy()
        who = answers["participant"].rank("dense").to_numpy()
        r, p = pearsonr(lengths, intra)
        by_length = rice_bins(lengths, agrees)
        return cls(
            answers,
            float(agrees.mean()),
            mean_interval(agrees, who, CONFIDENCE, seed=0),
            rice_bins(intra, agrees),
            float(r),
            float(p),
            by_length,
            length_threshold(by_length),
        )

    @property
    def participants(self) -> pl.DataFrame:
        return self.answers.group_by("participant", maintain_order=True).agg(
            simulated=pl.col("simulated").any(), answers=pl.len(), agreement=pl.col("agrees").mean()
        )

    def to_dict(self) -> dict[str, Any]:
        return {
            "answers": len(self.answers),
            "agreement": self.agreement,
            "agreement_low": self.interval[0],
            "agreement_high": self.interval[1],
            "by_intra_distance": list(map(asdict, self.by_intra_distance)),
            "correlation": {"r": self.r, "p": self.p},
            "by_length": list(map(asdict, self.by_length)),
            "threshold": self.threshold._asdict(),
            "participants": self.participants.to_dicts(),
        }


def rice_bins(values: Floats, agrees: Floats) -> list[Bin]:
    """Equal bins from the least value to the greatest, twice the cube root of n in number."""
    counts, edges = np.histogram(values, math.ceil(np.cbrt(8 * len(values))))
    agreeing, _ = np.histogram(values, edges, weights=agrees)
    return [
        Bin(float(low), float(high), int(count), float(agreed / count) if count else None)
        for low, high, count, agreed in zip(edges[:-1], edges[1:], counts, agreeing, strict=True)
    ]


def length_threshold(bins: list[Bin]) -> Threshold:
    """Where Figure 6 first reaches one standard deviation below the mean of its bins."""
    centres, shares = np.array([(b.centre, b.agreement) for b in bins if b.answers]).T
    level = float(shares.mean() - shares.std(ddof=1))
    first = int(np.argmax(shares >= level))
    if first == 0:
        return Threshold(level, None)
    crossing = slice(first - 1, first + 1)
    return Threshold(level, float(np.interp(level, shares[crossing], centres[crossing])))
