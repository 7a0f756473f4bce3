"""Fitting the network and the discriminant analysis that tell players apart."""

from dataclasses import replace

import numpy as np

from playprint.kernels import Floats, Ints, Singles
from playprint.learning.network import Layer
from playprint.learning.network_training import BATCH, train_network
from playprint.learning.probabilities import fit_temperature, softmax
from playprint.learning.scaling import NormalScores
from playprint.progress import announce
from playprint.trajectories.encoding.strokes import Strokes
from playprint.trajectories.live.descriptors import DESCRIPTORS, TRAITS, describe
from playprint.trajectories.live.identifier import Identifier, PlayerEmbedding

HIDDEN = 256  # units
DIMENSIONS = 96  # of an embedding
EPOCHS = 40
MAX_STEPS = 3000  # bounds the time of a fit
DECAY = 0.3
INPUT_NOISE = 0.2  # in normal scores, against overfitting
MAX_TRAINED_PLAYERS = 500  # The network has an output for each.
MAX_TRAINED_STROKES = 60_000  # bounds the memory of a fit
SCALED_BY = 30_000  # strokes, which are plenty for quantiles
SHRINKAGE = 0.1  # of the spread within a player, towards a sphere
LEAST_DIFFERENCE = 0.003  # A new player may differ where the training players did not.
DAILY_SHARE = 0.1  # Anyone differs from day to day.
FEW_PLAYERS = 5  # So few cannot show how easily the players who come later will be confused.
CAUTIOUS_TEMPERATURE = 16.0  # divided by their number, the least temperature for so few
MEMORY = 2000  # strokes, after which the older ones fade
HELD_OUT = 0.25  # the share of each player's strokes that calibrates the probabilities
CALIBRATION_BLOCKS = (1, 3, 10, 30)  # strokes, as callers bring few or many
MAX_CALIBRATION_PLAYERS = 2000  # bounds the time of calibration

Embeddings = dict[str, PlayerEmbedding]


def fit_identifier(strokes: Strokes, seed: int) -> tuple[Identifier, Embeddings]:
    """Calibrate the probabilities on each player's latest strokes, then learn from all."""
    announce("Learning to tell players apart")
    rows = np.empty((len(strokes), DESCRIPTORS))
    for row, stroke in zip(rows, strokes.items, strict=True):
        row[:] = describe(stroke.points)
    late = strokes.latest(HELD_OUT)
    trial, players = _fit_embedding(rows[~late], strokes.take(~late).by_player, seed)
    temperature = _calibrate(trial, players, rows[late], strokes.take(late).by_player)
    if len(players) < FEW_PLAYERS:
        temperature = max(temperature, CAUTIOUS_TEMPERATURE / len(players))
    identifier, players = _fit_embedding(rows, strokes.by_player, seed)
    return replace(identifier, temperature=temperature), players


def _fit_embedding(
    rows: Floats, by_player: dict[str, Ints], seed: int
) -> tuple[Identifier, Embeddings]:
    from scipy.linalg import eigh

    rng = np.random.default_rng(seed)
    normal = NormalScores.fit(rows[:: 1 + len(rows) // SCALED_BY])
    busiest = sorted(by_player.values(), key=len, reverse=True)[:MAX_TRAINED_PLAYERS]
    share = min(MAX_TRAINED_STROKES / sum(map(len, busiest)), 1)
    busiest = [rng.permutation(own)[: 1 + int(share * len(own))] for own in busiest]
    sizes = np.array([len(own) for own in busiest])
    labels = np.repeat(np.arange(len(sizes)), sizes)
    inputs = np.concatenate([normal.apply(rows[own]).astype(np.float32) for own in busiest])
    hidden = _train_hidden(inputs, labels, rng)

    means, spread = np.empty((len(sizes), HIDDEN)), np.zeros((HIDDEN, HIDDEN))
    for mean, own_inputs in zip(means, np.split(inputs, np.cumsum(sizes)[:-1]), strict=True):
        units = np.maximum(own_inputs @ hidden.weights + hidden.bias, 0)
        mean[:] = units.mean(axis=0)
        spread += (units - mean).T @ (units - mean) / len(inputs)
    spread += np.eye(HIDDEN) * (SHRINKAGE * np.diag(spread).mean() + 1 / len(inputs))
    between = means - means.mean(axis=0)
    variances, axes = eigh(between.T @ between / max(len(means) - 1, 1), spread)
    projection = np.ascontiguousarray(axes[:, ::-1][:, :DIMENSIONS], dtype=np.float32)
    beyond_chance = np.maximum(variances[::-1][:DIMENSIONS] - np.mean(1 / sizes), 0)
    centre = means.mean(axis=0) @ projection
    identifier = Identifier(
        normal, hidden, projection, centre, beyond_chance + LEAST_DIFFERENCE, 1, DAILY_SHARE, MEMORY
    )
    players = {}
    for player, own in by_player.items():
        recent = normal.apply(rows[own[-MEMORY:]])
        mean, traits = identifier.embed(recent).mean(axis=0), recent.mean(axis=0)[: len(TRAITS)]
        players[player] = PlayerEmbedding(mean, traits, len(own))
    return identifier, players


def _calibrate(
    identifier: Identifier, players: Embeddings, rows: Floats, by_player: dict[str, Ints]
) -> float:
    position = {player: index for index, player in enumerate(players)}
    blocks = [
        (position[player], rows[own[first : first + size]])
        for player, own in list(by_player.items())[:MAX_CALIBRATION_PLAYERS]
        for size in CALIBRATION_BLOCKS
        for first in range(0, len(own) - size + 1, size)[: 1 + 400 // len(by_player)]
    ]
    scores = np.empty((len(blocks), len(players)))
    for chosen, own in identifier.log_likelihoods(players.values(), [block for _, block in blocks]):
        scores[chosen] = own
    return fit_temperature(scores, np.array([truth for truth, _ in blocks], dtype=np.int64))


def _train_hidden(inputs: Singles, labels: Ints, rng: np.random.Generator) -> Layer:
    def gradient(outputs: Singles, rows: Ints) -> Singles:
        slope = softmax(outputs)
        slope[np.arange(len(rows)), labels[rows]] -= 1
        return slope

    players = int(labels.max()) + 1
    steps = min(EPOCHS * len(inputs) // BATCH, MAX_STEPS) if players > 1 else 0
    widths = (HIDDEN, players)
    network = train_network(
        inputs, gradient, widths=widths, steps=steps, decay=DECAY, noise=INPUT_NOISE, rng=rng
    )
    return network.layers[0]
