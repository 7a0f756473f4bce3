"""Holding a win rate against one opponent: the further behind the AI is, the higher it aims."""

# How much the aim rises for each game that is owed. More would make wins and losses take turns.
_GAIN = 0.3
# A run that could not be helped is not paid back for ever, so a change in the player soon shows.
_MOST_DEBT = 3.5


def aim_for(win_rate: float, debt: float) -> float:
    return win_rate if win_rate in (0, 1) else min(max(win_rate + _GAIN * debt, 0.0), 1.0)


def debt_after(debt: float, win_rate: float, outcome: float) -> float:
    return min(max(debt + win_rate - outcome, -_MOST_DEBT), _MOST_DEBT)
