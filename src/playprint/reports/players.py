"""Any player beside the typical one: whom a report pictures, and on what scales."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches

from playprint.errors import InputError
from playprint.messages import count_of, listing, shown
from playprint.reports.parts import Gallery, Section, Trait

MOST_PICTURED = 2000  # Each player adds up to 2 kB to the page, and some milliseconds.


@dataclass(frozen=True)
class Selection:
    """Whom to picture: those who are `named`, and up to `most` in all, by how much they played."""

    named: Sequence[str] = ()
    most: int = MOST_PICTURED

    def choose(self, played: Mapping[str, float]) -> list[str]:
        for name in self.named:
            if name not in played:
                near = listing(get_close_matches(name, played) or played)
                known = f"it has {near}" if played else "it keeps no players"
                raise InputError(f"the model has no player {shown(name)}; {known}")
        busiest = sorted(played, key=lambda name: -played[name])
        return list(dict.fromkeys([*self.named, *busiest]))[: max(self.most, len(self.named))]


def trait(name: str, own: float, usual: float, words: Callable[[float], str]) -> Trait:
    return Trait(name, own, usual, words(own), words(usual))


def gallery_section(text: str, gallery: Gallery) -> list[Section]:
    """One section, or none if nobody has a name."""
    text += " Each scale spans the players on this page."
    if gallery.left_out:
        text += (
            f" This page has the {count_of(len(gallery.portraits), 'player')} with most play, and "
            f"leaves out {gallery.left_out:,}. To add any of those, name them with --player NAME "
            "in playprint report, or with players= in write_report."
        )
    title = "Each player, beside the typical one"
    return [Section(title, text, gallery=gallery)] if gallery.portraits else []


def scales(gallery: Gallery) -> dict[str, tuple[float, float]]:
    """For each trait, the start and the length of a scale that holds 0 and every player."""
    values: dict[str, list[float]] = {}
    for portrait in gallery.portraits:
        for each in portrait.traits:
            values.setdefault(each.name, [0.0]).extend((each.own, each.usual))
    return {name: (min(own), max(own) - min(own) or 1.0) for name, own in values.items()}
