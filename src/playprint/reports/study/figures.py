"""The study's figures in words, for the report and the terminal alike."""

from playprint.messages import count_of
from playprint.reports.parts import Finding
from playprint.reports.study.results import CHANCE, CONFIDENCE, StudyResults


def who_answered(results: StudyResults) -> str:
    everyone, simulated = len(results.participants), results.participants["simulated"].sum()
    text = f"{count_of(len(results.answers), 'answer')} from {count_of(everyone, 'participant')}."
    if simulated == everyone:
        return (
            f"{text} All participants are simulated: no people have taken this study, and these "
            "figures say nothing of what people find similar."
        )
    if simulated:
        return f"{text} The figures mix people with {count_of(int(simulated), 'simulated one')}."
    return text


def findings(results: StudyResults) -> list[Finding]:
    (low, high), length = results.interval, results.threshold.length
    interval = "" if low is None else f" ({CONFIDENCE:.0%} interval: {low:.0%} to {high:.0%})"
    return [
        Finding(
            f"{results.agreement:.0%}",
            f"of choices were the nearest path by Euclidean trajectory distance{interval}; "
            f"chance is {CHANCE:.0%}",
        ),
        Finding(
            f"{results.r:.2f}",
            "is the correlation r of a scene's length with how far apart its three paths lie",
        ),
        Finding("none", "is the length threshold: agreement is not unusually low on the shortest")
        if length is None
        else Finding(f"{length:.0f}", "is the length threshold, in the field's units"),
    ]
