"""What became of each record of format 1, by the name that its class had then."""

from typing import Any

import numpy as np

from playprint.storage.format_1 import Upgrade, changed


def _kernel(fields: dict[str, Any]) -> Any:
    """The sizes of the fluents' views followed from their number, or 0 for none."""
    count, features = fields["fluents"], None
    if count:
        buckets, steps = min(7 * count * count, 4096), max(min(16, 6000 // count), 2)
        features = {"fluents": count, "buckets": buckets, "window": 5.0, "steps": steps}
    return changed(
        {"signal_views": "signal_features"}, add={"fluent_features": features}, drop=["fluents"]
    )(fields)


UPGRADES: dict[str, Upgrade] = {
    "ActivityState": changed(
        {
            "intake": "encoder",
            "recogniser": "method",
            "portraits": "summaries",
            "inferred_relations": "hidden_relations",
            "inference": "hidden_state",
        }
    ),
    "Intake": changed(
        {"seen": "observable", "sensor": "discretizer", "hidden_sensor": "hidden_discretizer"}
    ),
    "AutoRecogniser": changed({"likeness": "kernel"}, add={"scale": 10.0}, tag="auto"),
    "CaveRecogniser": changed(add={"scale": 100.0}, tag="cave"),
    "Likeness": _kernel,
    "SignalViews": changed(
        {"spacings": "dilations"},
        add={
            "quantiles": np.array([0, 0.05, 0.25, 0.5, 0.75, 0.95, 1]),
            "lags": np.array([1, 2, 4, 8, 16]),
            "smoothings": np.array([1.0, 6.0]),
            "swing": 0.3,
            "max_correlated": 48,
            "max_ticks": 2000,
        },
    ),
    "Portrait": changed(
        {
            "telling": "salient",
            "course": "occupancy",
            "hidden_course": "hidden_occupancy",
            "reasons": "relations",
        },
        add={"intervals_per_fluent": 2},
    ),
    "Tracer": changed(
        add={"spans": np.array([1.0, 4.0, 16.0, 50.0]), "recency": 100.0, "change_gain": 8.0}
    ),
    "Committee": changed({"tracer": "trace_filter", "ahead": "bidirectional"}),
    "Segmenter": changed(
        {"committee": "ensemble"},
        add={
            "step_weight": 0.15,
            "switch_cost": 2.0,
            "boundary_threshold": 0.6,
            "boundary_gap": 10,
            "label_threshold": 0.8,
            "floor": 1e-3,
        },
    ),
    "Watcher": changed({"committee": "ensemble"}, add={"max_ticks_per_call": 32}),
    "Inference": changed(
        {"committee": "ensemble", "rivals": "excludes"}, add={"smoothing": 1.0, "threshold": 0.4}
    ),
}
