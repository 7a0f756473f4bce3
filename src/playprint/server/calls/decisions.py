"""Decisions on the server: profiles that are learned decision by decision, and their ghosts."""

from functools import partial
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, Field

from playprint.decisions import interface
from playprint.decisions.model import DecisionModel
from playprint.decisions.session import Ghost
from playprint.errors import InputError
from playprint.messages import shown
from playprint.model import snapshot_profile
from playprint.server import limits
from playprint.server.call import Call, Context
from playprint.server.calls.profiles import Identity, Learned, ServedProfiles
from playprint.server.exporting import as_frame, decision_rows
from playprint.server.schemas import Answer, Arguments, Handle, Name, Number, Result, Row, Seed
from playprint.server.store import Store
from playprint.single_calls import as_category

# Enough for an episode to have a history, and for a profile to be made and then changed.
_WARM_UP_DECISIONS = 3

# Many games number their actions, and some engines send every number as a float.
Action = Annotated[Name | Number, AfterValidator(as_category)]
Options = (
    Annotated[list[Action], Field(min_length=1, max_length=limits.OPTIONS)]
    | Annotated[dict[Name, Row | None], Field(min_length=1, max_length=limits.OPTIONS)]
)
Size = Annotated[Number, Field(ge=0)]
Weights = Annotated[dict[Name, Size], Field(max_length=limits.OPTIONS)]


class Situation(Arguments):
    state: Row | None = None
    options: Options | None = Field(
        None, description="The legal actions, or each option's name with its features."
    )


class Choice(Situation):
    action: Action


class Decision(Choice):
    player: Name
    id: Name
    episode: Name | None = None


class DecisionQuery(Situation):
    player: Name | None = None
    episode: Name | None = None


class Choices(Arguments):
    decisions: Annotated[list[Choice], Field(min_length=1, max_length=limits.DECISIONS)] = Field(
        description="Of one episode, in order of play."
    )


class GhostSpawning(Arguments):
    player: Name | None = Field(None, description="Whom to play like.")
    temperature: Size = Field(
        1.0, description="1 varies as the player does; 0 varies only to leave a loop."
    )
    weights: Weights | None = Field(None, description="A factor on an action's odds. 0 forbids it.")
    seed: Seed | None = None


class Choosing(Situation):
    weights: Weights | None = Field(None, description="For this decision only.")


class ServedDecisions(ServedProfiles[DecisionModel]):
    """Episodes' histories are part of a profile, so they come back with it."""

    records, replayed = "decision", limits.REPLAYED_DECISIONS

    def __init__(self, path: Path, model: DecisionModel, store: Store) -> None:
        super().__init__(path, model, store)
        summary = model.summary()
        self._unknown = dict.fromkeys([*summary["features"], *summary["option_features"]])
        # Each record has this, since `playprint export` makes a table without the model's file.
        self._layout = {"form": summary["form"], "columns": self.their_names}

    def warm(self) -> None:
        model, state, options = self.model, self._unknown, self.model.actions[:2]
        for player in (*model.players[:1], "a new player"):
            restore = snapshot_profile(self.model, player)
            for _ in range(_WARM_UP_DECISIONS):
                model.predict_one(player=player, state=state, options=options)
                action = model.spawn(player=player, seed=0).act(state, options)
                model.learn_one(player=player, state=state, action=action, options=options)
            self.identify([Choice.model_construct(state=state, action=action, options=options)] * 2)
            restore()

    async def learn(self, decision: Decision) -> Answer:
        self._check_legal(decision)
        player, sent = decision.player, decision.model_dump(exclude={"player", "id"})
        body = {name: value for name, value in sent.items() if value is not None} | self._layout
        prepare = partial(interface.prepare_learning, self.model, player, **sent)
        return await self._learn(player, decision.id, body, prepare)

    async def predict(self, query: DecisionQuery) -> dict[str, float]:
        await self._load(query.player)
        return self.model.predict_one(**vars(query))

    async def spawn(self, spawning: GhostSpawning) -> Ghost:
        await self._load(spawning.player)
        return self.model.spawn(**vars(spawning))

    def identify(self, choices: list[Choice]) -> Answer:
        for choice in choices:
            self._check_legal(choice)
        bodies = (vars(choice) | self._layout for choice in choices)
        rows = [row for t, body in enumerate(bodies) for row in decision_rows("unknown", t, body)]
        found = self.model.identify(as_frame(rows), time_deltas=False)
        return found.select("player", "probability").row(0, named=True)

    def _check_legal(self, choice: Choice) -> None:
        """What would be read otherwise from a table is refused."""
        if self._layout["form"] == "options":
            if choice.options is None:
                raise InputError("options: this model chooses among options, so give them")
        elif barred := [name for name in choice.options or () if "|" in str(name)]:
            raise InputError(f"options: {shown(barred[0])} has a |, which parts legal actions")

    def _relearn(self, player: str, body: dict[str, Any]) -> None:
        sent = {name: body.get(name) for name in ("episode", "options")}
        # A refitted model may know more features than were sent.
        state = self._unknown | body.get("state", {})
        self.model.learn_one(player=player, action=body["action"], state=state, **sent)


class Probabilities(Result):
    probabilities: dict[str, float] = Field(description="By the name of each option.")


class Chosen(Result):
    action: str


async def learn(context: Context, arguments: Decision) -> Answer:
    """Keep one decision, learn it, and add it to its episode's history. An id counts once."""
    served: ServedDecisions = context.subject
    return await served.learn(arguments)


async def predict(context: Context, arguments: DecisionQuery) -> Answer:
    """How likely a player is to take each option. An unknown player gets the population's odds."""
    return {"probabilities": await context.subject.predict(arguments)}


async def spawn(context: Context, arguments: GhostSpawning) -> Answer:
    """Make a ghost for one episode, which plays as the player is known at this moment."""
    return context.keep(await context.subject.spawn(arguments), arguments.player)


async def act(context: Context, arguments: Choosing) -> Answer:
    """The option that a ghost takes. It joins the ghost's history."""
    return {"action": context.subject.act(**vars(arguments))}


async def identify(context: Context, arguments: Choices) -> Answer:
    """Who made these decisions, among the base model's players and those who have been active."""
    served: ServedDecisions = context.subject
    return await context.service.in_turn(lambda: served.identify(arguments.decisions))


_ON = ServedDecisions
CALLS = (
    Call(("learn",), "POST /v1/models/{model}/decisions", _ON, learn, Learned),
    Call(("predict",), "POST /v1/models/{model}/probabilities", _ON, predict, Probabilities),
    Call(("spawn",), "POST /v1/models/{model}/ghosts", _ON, spawn, Handle),
    Call(("act",), "POST /v1/live/{handle}/choices", Ghost, act, Chosen),
    Call(("identify",), "POST /v1/models/{model}/decision-identities", _ON, identify, Identity),
)
