import numpy as np
import pytest

from playprint.strategy.training.win_probability import fit_lasso


@pytest.mark.parametrize("outcomes", [(0, 1), (0, 0.5, 1), (1,), (0.5,)])
def test_the_lasso_minimises_the_log_loss_plus_the_l1_norm(outcomes):
    rng = np.random.default_rng(0)
    outcome = rng.choice(outcomes, 60).astype(float)
    terms = (rng.normal(size=(60, 8)) + np.outer(outcome - 0.5, np.arange(8) < 2)).astype("f4")
    weights = fit_lasso(terms, outcome)
    gradient = (1 / (1 + np.exp(-terms @ weights)) - outcome) @ terms
    kept = weights != 0
    assert gradient[kept] == pytest.approx(-np.sign(weights[kept]), abs=1e-3)
    assert (np.abs(gradient[~kept]) <= 1.001).all()
    assert (fit_lasso(terms, outcome) == weights).all()
