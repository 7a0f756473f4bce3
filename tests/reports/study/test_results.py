import numpy as np
import polars as pl
import pytest

from playprint.errors import InputError
from playprint.reports.study.results import Bin, StudyResults, length_threshold, rice_bins


def bins_of(*shares):
    return [
        Bin(10 * at, 10 * at + 10, 0 if share is None else 5, share)
        for at, share in enumerate(shares)
    ]


def answers(lengths, intra):
    columns = {"participant": "a", "simulated": True, "agrees": True}
    return pl.DataFrame({"length": lengths, "intra_distance": intra, **columns})


@pytest.mark.parametrize(("count", "bins"), [(60, 8), (125, 10), (1000, 20), (2100, 26)])
def test_bins_are_equal_and_follow_rices_rule(count, bins):
    found = rice_bins(np.linspace(3, 9, count), np.ones(count))
    assert [each.high - each.low for each in found] == pytest.approx([6 / bins] * bins)
    assert sum(each.answers for each in found) == count


def test_a_bin_has_its_share_of_agreement_and_an_empty_one_has_none():
    found = rice_bins(np.array([0.0] * 4 + [8.0] * 4), np.array([1.0, 0, 0, 0, 1, 1, 1, 1]))
    assert [each.agreement for each in found] == [0.25, None, None, 1.0]


def test_the_threshold_is_where_agreement_reaches_a_deviation_below_the_mean():
    # The mean is 0.7 and the deviation 0.4. A quarter of the way from 5 to 25 is 10.
    assert length_threshold(bins_of(0.1, None, 0.9, 0.9, 0.9)) == pytest.approx((0.3, 10.0))


@pytest.mark.parametrize("shares", [(0.9, 0.2, 0.9, 0.9), (1.0, 1.0, 1.0)])
def test_there_is_no_threshold_if_the_shortest_scenes_do_well(shares):
    assert length_threshold(bins_of(*shares)).length is None


def test_r_is_the_correlation_of_length_and_intra_trajectory_distance():
    lengths, noise = np.random.default_rng(0).random((2, 40))
    results = StudyResults.of(answers(lengths, lengths + noise))
    assert results.r == pytest.approx(np.corrcoef(lengths, lengths + noise)[0, 1])


def test_answers_to_one_scene_alone_are_refused():
    with pytest.raises(InputError, match="one scene"):
        StudyResults.of(answers(np.ones(40), np.arange(40.0)))
