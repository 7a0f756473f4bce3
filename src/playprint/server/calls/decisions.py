"""Decisions on the server: profiles that are learned decision by decision, and their ghosts."""

from dataclasses import replace
from functools import partial
from typing import Annotated

from pydantic import AfterValidator, Field

from playprint.decisions import interface
from playprint.decisions.model import DecisionModel
from playprint.decisions.session import Ghost
from playprint.errors import InputError
from playprint.messages import shown
from playprint.server import limits
from playprint.server.call import Call, Context
from playprint.server.carrying import Body, for_columns
from playprint.server.frames import as_frame, decision_rows
from playprint.server.schemas import (
    Answer,
    Arguments,
    Handle,
    Identity,
    Learned,
    Name,
    Number,
    Result,
    Row,
    Seed,
)
from playprint.server.state import population
from playprint.server.state.gateway import Gateway
from playprint.server.state.model_files import Loaded
from playprint.server.state.profiles import Learning, ServedProfiles
from playprint.single_calls import as_category, under_our_names

# Enough for an episode to have a history, and for a profile to be made and then changed.
_WARM_UP_DECISIONS = 3
_SNAPSHOT_EVERY = 200  # decisions, which take about 10 ms to learn again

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

    learns, profile_layout = "decision", interface.Profile
    snapshot_every, replayed = _SNAPSHOT_EVERY, limits.REPLAYED_DECISIONS

    def __init__(self, loaded: Loaded[DecisionModel], gateway: Gateway) -> None:
        super().__init__(loaded, gateway)
        self._as_fitted, numeric = self.model.summary(), interface.feature_columns(self.model)
        self._of_state, self._of_option = (
            {name: numeric[name] for name in self._as_fitted[part]}
            for part in ("features", "option_features")
        )
        # Each record has this, since `playprint export` makes a table without the model's file.
        self._layout = {"form": self._as_fitted["form"], "columns": self.layout.their_names}

    def warm(self) -> None:
        """Under a name that is longer than any caller's."""
        model, options, player = self.model, self.model.actions[:2], "w" * 2 * limits.NAME_LENGTH
        state = dict.fromkeys(self._of_state | self._of_option)
        try:
            for _ in range(_WARM_UP_DECISIONS):
                action = model.spawn(player=player, seed=0).act(state, options)
                model.learn_one(player=player, state=state, action=action, options=options)
                model.predict_one(player=player, state=state, options=options)
            choice = Choice.model_construct(state=state, action=action, options=options)
            self._scores([choice] * 2)([self.profiles[player]])
        finally:
            model.forget(player)

    async def summary(self) -> Answer:
        players, decisions = await population.count(self, lambda profile: profile.decisions)
        return self._as_fitted | {"players": players, "decisions": decisions}

    def brief_of(self, profile: interface.Profile) -> interface.Profile:
        return replace(profile, episodes={})

    async def learn(self, decision: Decision) -> Answer:
        self._check_legal(decision)
        sent = decision.model_dump(exclude={"player", "id"})
        body = {name: value for name, value in sent.items() if value is not None} | self._layout
        return await self.learn_record(decision.player, decision.id, body)

    async def predict(self, query: DecisionQuery) -> dict[str, float]:
        await self.ready(query.player)
        return self.model.predict_one(**vars(query))

    async def spawn(self, spawning: GhostSpawning) -> Ghost:
        await self.ready(spawning.player)
        return self.model.spawn(**vars(spawning))

    def identify(self, choices: list[Choice]) -> Answer:
        return population.best_match(self, interface.Profile, self._scores(choices))

    def _scores(self, choices: list[Choice]) -> population.Scores:
        for choice in choices:
            self._check_legal(choice)
        bodies = (vars(choice) | self._layout for choice in choices)
        rows = [row for t, body in enumerate(bodies) for row in decision_rows("unknown", t, body)]
        return interface.identity_scores(self.model, as_frame(rows))

    def _check_legal(self, choice: Choice) -> None:
        """What would be read otherwise from a table is refused."""
        if self._layout["form"] == "options":
            if choice.options is None:
                raise InputError("options: this model chooses among options, so give them")
        elif barred := [name for name in choice.options or () if "|" in str(name)]:
            raise InputError(f"options: {shown(barred[0])} has a |, which parts legal actions")

    def _prepare(self, player: str, body: Body) -> Learning:
        sent = {name: body.get(name) for name in ("episode", "state", "options")}
        return interface.prepare_learning(self.model, player, action=body["action"], **sent)

    def _carried_over(self, body: Body) -> tuple[Body, list[str]]:
        """A feature may also have moved from the state to the options, or back."""
        ours, numeric = partial(under_our_names, mapped=body["columns"]), self._of_state
        state, left_out = for_columns(ours(body.get("state", {})), numeric | self._of_option)
        if isinstance(options := body.get("options"), dict):
            for name, own in options.items():
                options[name], unfit = for_columns(state | ours(own or {}), self._of_option)
                left_out += unfit
        return body | {"state": state}, sorted(set(left_out))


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
    """Who made these decisions, among the model file's players and all stored ones."""
    served: ServedDecisions = context.subject
    await population.bring_up_to_date(served)
    return await context.service.in_turn(lambda: served.identify(arguments.decisions))


_ON = ServedDecisions
CALLS = (
    Call(("learn",), "POST /v1/models/{model}/decisions", _ON, learn, Learned),
    Call(("predict",), "POST /v1/models/{model}/probabilities", _ON, predict, Probabilities),
    Call(("spawn",), "POST /v1/models/{model}/ghosts", _ON, spawn, Handle),
    Call(("act",), "POST /v1/live/{handle}/choices", Ghost, act, Chosen),
    Call(
        ("identify",),
        "POST /v1/models/{model}/decision-identities",
        _ON,
        identify,
        Identity,
        of_others=True,
    ),
)
