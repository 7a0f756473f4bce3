"""What became of each record of format 1, by the name that its class had then."""

from playprint.storage.format_1 import Upgrade, changed

_GRID = {
    "cell_seconds": 0.07,
    "max_nodes": 20_000,
    "height_weight": 2.0,
    "top_quantile": 0.99,
    "idle_ratio": 10.0,
    "run_quantile": 0.7,
}

UPGRADES: dict[str, Upgrade] = {
    "BotState": changed(
        {"columns": "encoder", "controls": "input_model", "levels": "maps"}, add={"grid": _GRID}
    ),
    "Recording": changed({"warped": "teleported"}),
    "Codebook": changed(add={"unit_cells": 12.0, "directions": 12, "horizon_seconds": 0.35}),
}
