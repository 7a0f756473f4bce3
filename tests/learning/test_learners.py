import numpy as np
import pytest
from sklearn.ensemble import ExtraTreesRegressor

from playprint.learning.bootstrap import mean_interval
from playprint.learning.forest import Forest
from playprint.learning.kmeans import k_means
from playprint.learning.network_training import train_network
from playprint.learning.probabilities import fit_temperature, softmax
from playprint.learning.scaling import NormalScores, StandardScores


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.mark.parametrize("leaf", [1, 5, 1000])
def test_the_forest_kernel_answers_as_scikit_learn_does(rng, leaf):
    rows, asked = rng.normal(size=(2, 300, 6))
    values = np.column_stack([np.sin(rows[:, 0]), rows[:, 1] * rows[:, 2]])
    fitted = ExtraTreesRegressor(20, min_samples_leaf=leaf, random_state=0).fit(rows, values)
    trees = [estimator.tree_ for estimator in fitted.estimators_]
    answers = np.concatenate([tree.value[tree.children_left < 0, :, 0] for tree in trees])
    leaves = Forest.from_sklearn(fitted).leaves(asked)
    np.testing.assert_allclose(answers[leaves].mean(axis=1), fitted.predict(asked))


def test_a_network_on_absolute_error_finds_the_median_of_a_curve(rng):
    rows = rng.uniform(-1.7, 1.7, size=(4000, 1))
    targets = (np.abs(rows) + 50 * (rng.random(rows.shape) < 0.1)).astype(np.float32)

    def gradient(outputs, batch):
        return np.sign(outputs - targets[batch])

    network = train_network(
        rows, gradient, widths=(32, 32, 1), steps=800, decay=0, noise=0, rng=rng
    )
    np.testing.assert_allclose(network.predict([[-1.0], [0.5]]), [[1.0], [0.5]], atol=0.05)


def test_the_temperature_undoes_overconfidence(rng):
    scores = rng.normal(size=(5000, 4))
    truths = (softmax(scores).cumsum(axis=1) < rng.random((5000, 1))).sum(axis=1)
    assert fit_temperature(5 * scores, truths) == pytest.approx(5, rel=0.12)


def test_scores_are_bounded_and_a_constant_column_stays_zero(rng):
    rows = np.column_stack([rng.lognormal(0, 2, 2000), np.full(2000, 0.1)])
    assert StandardScores.fit(rows).apply(np.array([[1e9, 5.0]])).tolist() == [[4, 0]]
    normal = NormalScores.fit(rows)
    scores = normal.apply(rows)
    np.testing.assert_allclose(scores.std(axis=0), [1, 0], atol=0.06)
    assert normal.invert(np.array([0.0])) == pytest.approx([np.median(rows[:, 0])])


def test_an_interval_is_as_wide_as_the_groups_differ(rng):
    groups = np.repeat(np.arange(25), 400)
    values = rng.normal(size=25)[groups]
    low, high = mean_interval(values, groups, 0.95, seed=0)
    assert high - low == pytest.approx(2 * 1.96 * values.std() / 5, rel=0.1)
    assert mean_interval(values, 0 * groups, 0.95, seed=0) == (None, None)


@pytest.mark.parametrize("count", [2, 5, 150])
def test_each_centre_is_the_mean_of_its_points_however_few_are_distinct(count):
    moves = np.array([[0, -1.6], [2, 0.4], *[[1.6, 0]] * 10, [-0.4, 2], [0, 1.6]])
    points = np.tile(moves, (3, 1))
    centres, cluster = k_means(points, count, 0)
    assert len(centres) == min(count, 5)
    for at, centre in enumerate(centres):
        assert centre == pytest.approx(points[cluster == at].mean(axis=0))
