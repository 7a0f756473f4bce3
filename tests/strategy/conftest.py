import copy

import pytest
import skirmish

import playprint as pp


@pytest.fixture(scope="session")
def veteran():
    """A model of many games. Tests must leave it as it is."""
    return pp.StrategyModel().fit(skirmish.matches(600))


@pytest.fixture(scope="session")
def _novice():
    return pp.StrategyModel().fit(skirmish.matches(30))


@pytest.fixture
def novice(_novice):
    """A model of a few games, of the test's own."""
    return copy.deepcopy(_novice)


@pytest.fixture
def few():
    """The games that the novice learned."""
    return skirmish.matches(30)
