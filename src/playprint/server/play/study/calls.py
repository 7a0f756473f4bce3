"""What the study's page asks of the server. Every call can safely be sent twice."""

from typing import Annotated, Literal

from pydantic import Field

from playprint.server import limits
from playprint.server.call import Call, Context
from playprint.server.play.study.materials import SCENES
from playprint.server.play.study.procedure import Study
from playprint.server.schemas import Answer, Arguments, Name, Number


class Participant(Arguments):
    participant: Name


class _AtScene(Participant):
    scene: Annotated[int, Field(ge=1, le=SCENES)]


class Drawing(_AtScene):
    points: Annotated[
        list[tuple[Number, Number, Number]], Field(min_length=2, max_length=limits.POINTS)
    ]
    simulated: bool = Field(False, description="Whether a program drew it. The report says so.")


class Choice(_AtScene):
    choice: Literal["A", "B", "C"]


def study_calls(study: Study) -> tuple[Call, ...]:
    """They run in turn, so that an erasure cannot fall between a call's check and its write."""

    async def state(context: Context, given: Participant) -> Answer:
        """The scene that a participant has come to, with the three paths once it is drawn."""
        return await context.service.in_turn(lambda: study.state(given.participant))

    async def draw(context: Context, given: Drawing) -> Answer:
        """Store a stroke, as rows of (t, x, y), and return the state."""
        return await context.service.in_turn(
            lambda: study.draw(
                given.participant, given.scene, given.points, simulated=given.simulated
            )
        )

    async def choose(context: Context, given: Choice) -> Answer:
        """Store which path is the most similar, and return the state."""
        return await context.service.in_turn(
            lambda: study.choose(given.participant, given.scene, given.choice)
        )

    async def export(context: Context, given: Participant) -> Answer:
        """A participant's strokes, the paths that were offered, and the choices."""
        return await context.service.in_turn(lambda: study.export(given.participant))

    async def erase(context: Context, given: Participant) -> Answer:
        """Erase a participant's trials. Their profile in the game stays."""
        erased = await context.service.in_turn(lambda: study.store.erase(given.participant))
        return {"erased": erased}

    return tuple(
        Call((f"study_{run.__name__}",), f"POST /v1/study/{run.__name__}", None, run)
        for run in (state, draw, choose, export, erase)
    )
