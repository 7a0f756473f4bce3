"""Holding a win rate against one opponent: the further behind the AI is, the higher it aims."""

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
        corrected = min(max(win_rate + self.gain * profile.deficit, 0.0), 1.0)
        return win_rate if win_rate in (0, 1) else corrected

    def updated(self, profile: Profile, win_rate: float, outcome: float) -> Profile:
        deficit = profile.deficit + win_rate - outcome
        return Profile(min(max(deficit, -self.max_deficit), self.max_deficit))

    def check(self) -> None:
        expect(self.gain > 0 and self.max_deficit > 0, "a gain and a deficit limit above 0")
