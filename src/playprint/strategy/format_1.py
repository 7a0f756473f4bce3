"""What became of each record of format 1, by the name that its class had then."""

from typing import Any

import numpy as np

from playprint.storage.format_1 import Upgrade, changed

_TERM_SETTINGS = {
    "trend_steps": 3,
    "max_difference": 20.0,
    "share_smoothing": 0.5,
    "trend_gain": 3.0,
    "square_gain": 2.0,
}
_Q_SETTINGS = {
    "leaf_prior": 3.0,
    "uncertainty_penalty": 0.15,
    "plan_bonus": 0.01,
    "population_prior": 8.0,
    "balance_weight": 0.2,
}
_RETRIEVAL_SIZES = {"preselected": 50, "selected": 5, "indexed_steps": 128, "strategy_prior": 3.0}


def _root(fields: dict[str, Any]) -> dict[str, Any]:
    """Each level becomes a case base and, if it had a playbook, the parameters of a map."""
    maps, case_bases = [], []
    for name, level in fields.pop("levels"):
        targets = np.zeros((0, 2))
        if playbook := level["playbook"]:
            targets, models = playbook["values"].pop("onward"), playbook["opponents"]
            del models["names"]
            models |= {"times": models["times"][-1:], "centres": models["centres"][-1:]}
            retrieval = {
                "opponent_models": models,
                "clusters": playbook["clusters"],
                **_RETRIEVAL_SIZES,
            }
            maps.append([name, {"retrieval": retrieval, "fitted_q": playbook["values"]}])
        case_bases.append([name, {"cases": level["cases"], "q_targets": targets}])
    added = {
        "style_names": fields["styles"].pop("names"),
        "controller": {"gain": 0.3, "max_deficit": 3.5},
        "maps": maps,
        "case_bases": case_bases,
        "profiles": [[opponent, {"deficit": debt}] for opponent, debt in fields.pop("debts")],
    }
    return (
        {"encoder": fields.pop("columns"), "win_probability": fields.pop("chances")}
        | fields
        | added
    )


UPGRADES: dict[str, Upgrade] = {
    "StrategyState": _root,
    "Timing": changed(add={"tolerance": 0.05}),
    "Styles": changed({"spreads": "scales"}),
    "Clusters": changed({"spreads": "scales"}),
    "Chances": changed(add={"settings": _TERM_SETTINGS}),
    "Trees": changed({"chance": "probability"}, add={"margin": 0.005}),
    "Options": changed(add={"opening_length": 3}),
    "Values": changed({"options": "actions"}, add={"settings": _Q_SETTINGS}, drop=["expected"]),
}
