"""How soon a match goes on after its server is killed, and what it costs to be ready for that."""
import pathlib
import random
import tempfile
import time

from cost import ANY_LOAD, ROUNDS, SECONDS, Window, play, serve, spread
from support import BUILD, Bots, Server, eventually


def kill_and_restart(folder, dice):
    """Gives the seconds until all play again, the ticks that were lost, and the bots that were dropped."""
    options = ["--game", "arena", "--recover", "--data-dir", folder]
    with Server(*options) as first, Bots(first, "--count", "6") as bots:
        eventually(lambda: first.scrape()("tactus_clients") == 6)
        time.sleep(dice.uniform(2, 7))
        tick, read_at = first.rooms()[0]["tick"], time.monotonic()
        first.process.kill()
        killed_at = time.monotonic()
        first.process.wait()
        with Server(*options, listen=first.address) as second:
            eventually(lambda: second.log().count(" joined ") == 6)
            seconds = time.monotonic() - killed_at
            time.sleep(1)
            room = second.rooms()[0]
            report = bots.stop()
    assert report["recoveries"] == 6, report
    return seconds, tick + 60 * (killed_at - read_at) - (room["tick"] - room["run"]), report["disconnects"]


def watch_500_clients(*options, stall=None, **environment):
    def meanwhile(seconds):
        if stall:
            stall.touch()
        time.sleep(seconds)

    with serve(*ANY_LOAD, *options, **environment) as server, play(server, 500):
        return Window(server, 500, SECONDS, meanwhile)


def recovery():
    dice = random.Random(1)
    runs, ratios, lost, lags = [], [], {"off": [], "on": [], "stalled": []}, []
    for _ in range(ROUNDS):
        with tempfile.TemporaryDirectory() as name:
            folder = pathlib.Path(name)
            runs.append(kill_and_restart(folder / "killed", dice))
            windows = {"off": watch_500_clients("--data-dir", folder / "off"),
                       "on": watch_500_clients("--recover", "--data-dir", folder / "on"),
                       "stalled": watch_500_clients("--recover", "--data-dir", folder / "stalled",
                                                    stall=folder / "stall", STALL_WHILE=str(folder / "stall"),
                                                    LD_PRELOAD=str(BUILD / "tests/libstalling_disk.so"))}
        ratios.append(windows["on"].cpu_microseconds() / windows["off"].cpu_microseconds())
        lags.append(windows["stalled"].after("tactus_checkpoint_lag_seconds"))
        for kind, window in windows.items():
            lost[kind].append(60 * window("tactus_lost_seconds_total"))
    seconds, ticks, dropped = zip(*runs)
    print(f"kill -9 and restart, 6 bots in arena: all seated again after {spread(seconds, 2)} s, "
          f"{spread(ticks, 0)} ticks back, {sum(dropped)} dropped")
    print(f"CPU with --recover at 500 clients, over that without: {spread(ratios, 2)}")
    print("Ticks lost:", ", ".join(f"{kind} {spread(counts, 0)}" for kind, counts in lost.items()),
          f"(the stalled disk was {spread(lags, 1)} s behind)")
