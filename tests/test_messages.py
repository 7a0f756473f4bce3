import polars as pl
import pytest

from playprint import InputError, read_tracks
from playprint.messages import Wording, using_wording


def refusal(frame):
    with pytest.raises(InputError) as caught:
        read_tracks(frame)
    return str(caught.value)


def test_another_wording_names_the_frame_and_drops_the_advice_within_its_block():
    frame = pl.DataFrame({"t": [0], "x": [0]})
    cause = "has no column y (tracks need t, x, y); its columns are t, x"
    with using_wording(Wording(frame_name="rows", suggests_mapping=False)):
        assert refusal(frame) == f"rows {cause}"
    advice = "If one of them is y, say so with --column y=NAME"
    assert refusal(frame) == f"the data frame {cause}. {advice}"
