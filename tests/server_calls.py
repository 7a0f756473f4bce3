"""What the tests of the server send it."""

import numpy as np
import playthings
import skirmish

from playprint.server.store import Record, records

WAY = {"start": [0, 0], "goal": [100, 0]}
SEEN = {"t": 0, "own": skirmish.opening(), "theirs": skirmish.opening()}


def stroke(player, number, bow=0.3, seconds=0.5, **further):
    """Each number has its own wobble, so that the order of strokes shows in a profile."""
    rng = np.random.default_rng(number)
    points = playthings.arc(bow, (0, 0), (100, 0), rng, seconds=seconds).tolist()
    return {"player": player, "id": str(number), "points": points, **further}


def teach(server, player, count=12, first=0, **how):
    async def send():
        numbers = range(first, first + count)
        return [await server.ask("learn", "ghost", **stroke(player, n, **how)) for n in numbers]

    return server.run(send())


def path_of(server, player, **further):
    return server("predict", "ghost", player=player, **WAY, **further)["points"]


def play(server, opponent, seed=0, per_second=1, **start):
    """One whole game, and the strategies that were chosen in it."""
    handle, chosen = server("start", "commander", opponent=opponent, **start)["handle"], []

    def choose(t, own, theirs):
        seen = {"t": t * per_second, "own": own, "theirs": theirs}
        chosen.append(server("observe", handle=handle, **seen)["strategy"])
        return chosen[-1]

    outcome = skirmish.play(choose, skirmish.KINDS[seed % 3], np.random.default_rng(seed))
    server("finish", handle=handle, outcome=outcome)
    return chosen


def store_unchecked(store, player, model, kind, *bodies):
    """As a server that checked less has left them."""
    sent = [Record(player, model, kind, f"old {at}", body) for at, body in enumerate(bodies)]
    records.add(store, sent)
