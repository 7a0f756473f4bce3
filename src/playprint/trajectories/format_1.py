"""What became of each record of format 1, by the name that its class had then."""

from typing import Any

import numpy as np

from playprint.storage.format_1 import Upgrade, changed

_FEATURES = {
    "near_reach": 0.1,
    "far_reach": 0.3,
    "side_sharpness": 4.0,
    "centre_scale": 4.0,
    "object_scale": 0.5,
}
_FILTER = {
    "memory": 2048,
    "memory_reach": 0.1,
    "memory_prior": 3.0,
    "trend_rate": 0.1,
    "trend_alarm": 0.6,
    "inflation": 0.1,
    "scale_rate": 0.05,
    "tail_power": 1.5,
    "alarm_surprise": 2.0,
    "newcomer_surprise": 5.0,
    "outlier_length": 0.5,
    "field_strokes": 200,
    "field_scale": 3.0,
    "centre_scale": 4.0,
    "half_experience": 10,
}
_SAMPLING = {
    "own_strokes": 256,
    "length_tolerance": 0.25,
    "heading_tolerance": 1.2,
    "half_own": 1.5,
    "recency": 150,
    "style_tolerance": 0.3,
}
_VARIATION = {
    "novelty": 0.45,
    "pace_change": 0.5,
    "duration_change": 0.15,
    "min_course_change": 0.003,
    "min_pace_change": 0.01,
    "max_pace_change": 0.05,
}
_ORDERS = np.arange(1, 11)
_AMPLITUDES = np.tile(0.5 / _ORDERS**0.75, 2).astype(np.float32)
_TYPICAL = {"typical_miss": "typical_residual"}


def _forest_medians(fields: dict[str, Any]) -> dict[str, Any]:
    sines = np.sqrt(2) * np.sin(np.pi * np.outer(_ORDERS, np.linspace(0.0, 1.0, 50)))
    decoder = np.kron(np.eye(2), sines[:, 2:48:3]).astype(np.float32)
    roughness = np.diag(np.tile(_ORDERS**4 / 1000, 2))
    to_shape = np.linalg.solve(decoder @ decoder.T + roughness, decoder)
    return {**fields, "rounds": 5, "step_size": 1.5, "to_shape": to_shape}


def _root(fields: dict[str, Any]) -> dict[str, Any]:
    """The method and the identifier each held their players; a profile has both parts."""
    method, identifier = dict(fields["imitator"]), dict(fields["identifier"])
    parts = dict(method.pop("players"))
    profiles = [
        [player, {"method": parts.get(player), "embedding": embedding}]
        for player, embedding in identifier.pop("players")
    ]
    return {
        "encoder": fields["intake"],
        "method": method,
        "identifier": identifier,
        "scenes": fields["scenes"],
        "profiles": profiles,
    }


UPGRADES: dict[str, Upgrade] = {
    "TrajectoryState": _root,
    "Column": changed(),
    "Scene": lambda fields: {**fields, "objects": np.pad(fields["objects"], ((0, 0), (0, 1)))},
    "Identifier": changed(add={"daily_share": 0.1, "memory": 2000}),
    "AutoImitator": changed(
        {"pool_codes": "pool_coefficients"},
        add={"duration_offset": 1e-4, "sampling": _SAMPLING, "variation": _VARIATION},
        tag="auto",
    ),
    "Featurizer": changed(add={"settings": _FEATURES}),
    "Prior": changed(_TYPICAL, add={"settings": _FILTER}),
    "Correction": changed(
        {**_TYPICAL, "neighbourhoods": "medians"}, add={"amplitudes": _AMPLITUDES}
    ),
    "Neighbourhoods": _forest_medians,
    "Player": changed({"profile": "kalman", "repertoire": "exemplars"}, tag="auto"),
    "Profile": changed({**_TYPICAL, "places": "recent_ends", "misses": "residuals"}),
    "ClustersImitator": changed(add={"variation": _VARIATION}, tag="clusters"),
    "Likelihoods": changed(tag="clusters"),
    "NeighboursImitator": changed(
        add={"max_learned": 512, "variation": _VARIATION}, tag="neighbours"
    ),
    "Habits": changed(tag="neighbours"),
}
