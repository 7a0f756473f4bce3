"""A deathmatch bot that wins a chosen share of its rounds. All players here are simulated.

The strategy job chooses the bot's `skill` for each round, as it would choose any strategy.
"""

import random

import polars as pl

import playprint as pp
from playprint.games.maze_arena import Deathmatch, simulate_deathmatch

SKILLS, ROUND_TICKS, LOOK_TICKS = (0.0, 0.5, 1.0), 600, 200
bots, rng = pp.BotModel().fit(simulate_deathmatch(players=3, seconds=120)), random.Random(0)


def play(choose):
    """One round against a simulated player. Returns the bot's outcome."""
    game, bot = Deathmatch(opponents=1), None
    for tick in range(ROUND_TICKS):
        if tick % LOOK_TICKS == 0:
            skill = choose(tick * game.tick, {"frags": game.frags}, {"frags": game.deaths})
        if bot is None:
            state, bot = game.reset(rng.randrange(10**6)), bots.spawn(skill=skill)
        state = game.step(bot.act(state, [each for each in game.others if each["in_sight"]]))
        bot = bot if state else None
    return 0.5 if game.frags == game.deaths else float(game.frags > game.deaths)


# 1. Log some rounds at each skill.
rows = []
for game in range(45):
    skill, seen = SKILLS[game % len(SKILLS)], []
    outcome = play(lambda *now: seen.append(now) or skill)  # noqa: B023
    for t, ours, theirs in seen:
        rows.append(
            dict(game=game, player="bot", t=t, outcome=outcome, strategy_skill=skill, **ours)
        )
        rows.append(dict(game=game, player="someone", t=t, **theirs))
director = pp.StrategyModel().fit(pl.DataFrame(rows))

# 2. Let the strategy model hold a win rate against one player.
for win_rate in (0.3, 0.7):
    outcomes = []
    for _ in range(20):
        match = director.start(opponent=f"wants {win_rate}", win_rate=win_rate)
        outcomes.append(play(lambda *now: match.observe(*now)["strategy_skill"]))  # noqa: B023
        match.finish(outcomes[-1])
    print(f"win_rate={win_rate}: the bot won {sum(outcomes) / len(outcomes):.0%}")
