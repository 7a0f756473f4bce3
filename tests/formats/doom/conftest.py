import pytest

from playprint.errors import MissingPartError
from playprint.formats.doom import engine


@pytest.fixture
def freedoom(need):
    try:
        engine.find_engine()
        return engine.find_freedoom()
    except MissingPartError as error:
        need(False, str(error))
