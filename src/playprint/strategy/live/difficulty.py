"""Holding a win rate against one opponent: the further behind the AI is, the higher it aims."""

from playprint.core.library import lib
from playprint.storage.layout import expect, storable, stored


@storable
class Profile:
    """`deficit` is how many wins the AI is short of the wanted rate against one opponent."""

    deficit: float = stored("deficit")


NEW_PROFILE = Profile(0.0)


@storable
class WinRateController:
    """An integral controller. Its target rises by `gain` for each win of the deficit."""

    gain: float = stored("gain")
    max_deficit: float = stored("max_deficit")

    def target(self, profile: Profile, win_rate: float) -> float:
        """The score to aim the next game at, from 0 to 1."""
        target: float = lib.pp_win_rate_target(self.gain, profile.deficit, float(win_rate))
        return target

    def updated(self, profile: Profile, win_rate: float, outcome: float) -> Profile:
        deficit = lib.pp_win_rate_deficit(self.max_deficit, profile.deficit, win_rate, outcome)
        return Profile(deficit)

    def check(self) -> None:
        expect(self.gain > 0 and self.max_deficit > 0, "a gain and a deficit limit above 0")
