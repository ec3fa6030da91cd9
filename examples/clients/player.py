"""Plays swarm or arena through the Python package, walking to and fro, with its own moves predicted.

Usage: python3 player.py LIBRARY [HOST:PORT [SECONDS [TOKEN]]]
"""
import json
import sys
import time
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[2] / "bindings/python"))  # unless the package is installed
import tactus  # noqa: E402

METRES_PER_SECOND = 6


def predict(step: tactus.Prediction) -> None:
    if own := step.own_entity:
        step.edit(own, x=own["x"] + METRES_PER_SECOND * step.input["move_x"] * step.seconds)


def play(server: str = "127.0.0.1:7777", seconds: str = "10", token: str | None = None) -> int:
    places: list[float] = []
    end = time.monotonic() + float(seconds)
    with tactus.Client(server, token=token, predict=predict) as client:
        while client.state == "connecting" or (client.state != "closed" and time.monotonic() < end):
            if own := client.frame(tactus.now() + 0.016).own_entity:
                places.append(own["x"])
                client.set_input(move_x=1 if int(time.monotonic()) % 2 else -1)
            time.sleep(0.016)

        walked = sum(abs(a - b) for a, b in zip(places, places[1:]))
        ending = client.ending.reason if client.ending else "none"
        print(json.dumps({"frames": len(places), "walked": round(walked, 1), "ending": ending}))
        return 0 if client.state == "playing" else 1


tactus.load(sys.argv[1] if len(sys.argv) > 1 else sys.exit(__doc__))
sys.exit(play(*sys.argv[2:5]))
