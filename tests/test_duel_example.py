"""examples/duel.py, played through a pipe."""

import random
import re
import subprocess
import sys
from pathlib import Path

DUEL = Path(__file__).parents[1] / "examples" / "duel.py"


def test_the_opponent_beats_a_habit_and_the_next_one_but_cannot_see_a_random_move():
    habit, next_habit = "stb" * 30, "sbt" * 30
    unforeseeable = "".join(random.Random(0).choices("stb", k=300))
    typed = f"x\n{habit}\n{next_habit.upper()}\n{unforeseeable}\nq\nsss\n"
    played = subprocess.run(
        [sys.executable, DUEL], input=typed, capture_output=True, text=True, check=True
    )
    results = re.findall(r": you (\w+)\.", played.stdout)
    assert "'x' is no move" in played.stdout
    assert len(results) == 480
    assert results[30:90].count("lost") > 45
    assert results[150:180].count("lost") > 22
    assert 65 < results[180:].count("lost") < 135
    assert played.stdout.endswith(f"and tied {results.count('tied')}.\n")
