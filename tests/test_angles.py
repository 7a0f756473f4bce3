from playprint.angles import turns, unwrap


def test_turns_take_the_short_way_round():
    assert turns([179, -179]).tolist() == turns([359, 1]).tolist() == [2.0]
    assert unwrap([179, -179, 179]).tolist() == [179, 181, 179]
