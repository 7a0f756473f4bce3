"""The study's chapter: the paper's Figures 4 to 6, and who answered."""

from playprint.messages import count_of
from playprint.reports.drawing import BLUE, INK, ORANGE
from playprint.reports.parts import Chapter, Key, Picture, Section, Statistics
from playprint.reports.study import pictures
from playprint.reports.study.figures import findings, who_answered
from playprint.reports.study.results import Bin, StudyResults

_LEGEND = (Key("agreement, under its number of answers", BLUE), Key("chance", INK, "dashes"))
_SMALLEST_P = 0.001  # that is written out


def study_chapter(results: StudyResults) -> Chapter:
    text = (
        f"{who_answered(results)} In each scene a participant drew a path, and picked the most "
        "similar of three others. A choice agrees if it is the nearest of the three by Euclidean "
        'trajectory distance. The figures are numbered as in "Clustering-Based Real-Time Player '
        'Modeling", by Bindewald, Peterson and Miller.'
    )
    sections = [_figure_4(results), _figure_5(results), _figure_6(results), _participants(results)]
    return Chapter("Study", "Which paths look alike?", text, None, findings(results), sections)


def _figure_4(results: StudyResults) -> Section:
    bins = results.by_intra_distance
    source = pictures.agreement(bins, pictures.INTRA_DISTANCE)
    return Section(
        "Figure 4: agreement by how far apart the three paths lie",
        "Intra-trajectory distance is the mean distance between the three paths. The "
        f"{len(bins)} bins follow Rice's rule. {_from_first_to_last(bins)} In the paper it rises "
        "from 23.8% to nearly 100%.",
        [Picture(source, "Agreement by intra-trajectory distance")],
        legend=_LEGEND,
        statistics=[Statistics(rows=_bin_rows(bins, "distance"))],
    )


def _figure_5(results: StudyResults) -> Section:
    lengths, intra = (results.answers[name].to_numpy() for name in ("length", "intra_distance"))
    p = f"p < {_SMALLEST_P}" if results.p < _SMALLEST_P else f"p = {results.p:.3f}"
    source = pictures.intra_distance_by_length(lengths, intra)
    return Section(
        "Figure 5: how far apart the three paths lie, by length",
        f"Length is the straight way from the ship to its planet. The correlation is r = "
        f"{results.r:.4f} ({p}, with each answer taken as independent). The paper has r = 0.5635.",
        [Picture(source, "Intra-trajectory distance by length")],
        legend=[Key("an answer", BLUE, "dot"), Key("least-squares line", ORANGE)],
    )


def _figure_6(results: StudyResults) -> Section:
    bins, (level, length) = results.by_length, results.threshold
    verdict = (
        "The shortest scenes reach that already, so there is no threshold."
        if length is None
        else f"Agreement first reaches that at a length of {length:.0f}. The paper leaves strokes "
        "below this threshold out of its tests, as the option --min-length does."
    )
    source = pictures.agreement(bins, pictures.LENGTH, results.threshold)
    return Section(
        "Figure 6: agreement by length",
        f"{_from_first_to_last(bins)} One standard deviation below the mean of the bins is "
        f"{level:.0%}. {verdict}",
        [Picture(source, "Agreement by straight-line length")],
        legend=[*_LEGEND, Key("one standard deviation below the mean", ORANGE)],
        statistics=[Statistics(rows=_bin_rows(bins, "length"))],
    )


def _participants(results: StudyResults) -> Section:
    rows = [
        [name, "yes" if simulated else "no", str(answers), f"{agreement:.0%}"]
        for name, simulated, answers, agreement in results.participants.rows()
    ]
    return Section(
        "Participants",
        "Every answer counts, also those of a participant who has not finished.",
        rows=[["name", "simulated", "answers", "agreement"], *rows],
    )


def _from_first_to_last(bins: list[Bin]) -> str:
    first, last = (
        f"{each.agreement:.0%} ({count_of(each.answers, 'answer')})" for each in (bins[0], bins[-1])
    )
    return f"Agreement is {first} in the first bin, and {last} in the last."


def _bin_rows(bins: list[Bin], measure: str) -> list[list[str]]:
    rows = [[f"{measure} from", "to", "answers", "agreement"]]
    for each in bins:
        share = "" if each.agreement is None else f"{each.agreement:.1%}"
        rows.append([f"{each.low:.1f}", f"{each.high:.1f}", str(each.answers), share])
    return rows
