"""The sets of labelled episodes, their folds, and the two peers on intervals."""

from collections.abc import Iterator

import numpy as np
import polars as pl
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.model_selection import StratifiedKFold
from sklearn.svm import LinearSVC

import playprint as pp
from benchmarks.real_data import folder
from playprint.activities.live.episodes import normalised_raster
from playprint.activities.papers.allen import qualitative_sequence
from playprint.activities.training.encoder import fit_encoder

INTERVAL_SETS = (
    *("ww3d", "ww2d", "ww2d_social", "pen_wes", "pen_derek"),
    *("auslan2", "blocks", "pioneer", "skating", "hepatitis"),
)
BINS = 64


class LabelledSet:
    """Episodes are sorted by name. Hidden fluents are dropped, kept hidden, or made observable."""

    def __init__(self, name: str, hidden: str = "dropped") -> None:
        self.frame = pl.read_parquet(folder("activities") / f"{name}.parquet")
        if "hidden" in self.frame and hidden != "kept":
            self.frame = self.frame.filter(~pl.col("hidden") | (hidden == "observable")).drop(
                "hidden"
            )
        episodes = self.frame.select("episode", "label").unique().sort("episode")
        self.names, self.labels = episodes["episode"], episodes["label"].to_numpy()

    def folds(self, count: int = 10) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        return StratifiedKFold(count, shuffle=True, random_state=0).split(self.labels, self.labels)

    def rows(self, episodes: np.ndarray) -> pl.DataFrame:
        return self.frame.filter(pl.col("episode").is_in(self.names.gather(episodes).implode()))

    def answers(self, method: str = "auto", seed: int = 0) -> pl.DataFrame:
        """Each episode's answer from the fold that tests it, with whether it is `right`."""
        answers = pl.concat(
            pp.ActivityModel(method=method, seed=seed)
            .fit(self.rows(train), classifier_only=True)
            .predict(self.rows(test).drop("label"))
            for train, test in self.folds()
        ).sort("episode")
        return answers.with_columns(right=answers["label"].to_numpy() == self.labels)

    def episodes(self) -> tuple[list, int]:
        table = pp.read_intervals(self.frame)
        encoder = fit_encoder(table, levels=5, derive=False)
        order = table.frame["episode"].gather(table.offsets()[:-1]).arg_sort()
        episodes = encoder.episodes(table)
        return [episodes[at] for at in order], len(encoder.observable)

    def binned(self) -> np.ndarray:
        """The 0/1 matrix of each episode, for MiniRocket."""
        episodes, fluents = self.episodes()
        shares = [normalised_raster(each, each.observable, fluents, BINS).T for each in episodes]
        return (np.array(shares) > 0).astype(np.float32)

    def minirocket_accuracy(self, binned: np.ndarray) -> float:
        from aeon.classification.convolution_based import MiniRocketClassifier

        return self._accuracy(lambda: MiniRocketClassifier(random_state=0), binned)

    def bag_accuracy(self) -> float:
        """A linear SVM on TF-IDF counts of the Allen relations."""
        from scipy.sparse import csr_matrix
        from sklearn.pipeline import make_pipeline

        sequences = [qualitative_sequence(each.observable) for each in self.episodes()[0]]
        columns = np.unique(np.concatenate(sequences), return_inverse=True)[1]
        rows = np.repeat(np.arange(len(sequences)), [len(each) for each in sequences])
        counts = csr_matrix((np.ones(len(rows)), (rows, columns)))
        return self._accuracy(
            lambda: make_pipeline(TfidfTransformer(sublinear_tf=True), LinearSVC(C=10)), counts
        )

    def _accuracy(self, new, inputs) -> float:
        right = sum(
            (
                new().fit(inputs[train], self.labels[train]).predict(inputs[test])
                == self.labels[test]
            ).sum()
            for train, test in self.folds()
        )
        return 100 * right / len(self.labels)
