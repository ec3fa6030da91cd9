"""What players see of a hand-over, and how long a server takes to leave."""
import contextlib
import json
import pathlib
import tempfile
import time

from cost import ANY_LOAD, ROUNDS, spread
from stand_in_backend import KEY, Api
from support import BINARY, BUILD, Bots, Server, eventually, run

HOARD = BUILD / "tests/hoard"
FAULTS = ("disconnects", "desyncs")


def count_faults(report):
    return sum(report[key] for key in FAULTS) + report["commands_sent"] - report["commands_confirmed"]


def leave_once(key, options, count, link="", program=BINARY):
    """Gives the bots' report, and the seconds from SIGTERM to the exit."""
    common = ["--key-file", key, *ANY_LOAD, *options]
    with (Server(*common, "--accept-rooms", program=[program]) as heir,
          Server(*common, "--hand-over", heir.address, program=[program]) as giver,
          Bots(giver, "--count", str(count), "--key-file", key, *(["--link", link] if link else []),
               program=[program]) as bots):
        # Bots report once they play, and their first 3 s are not measured.
        eventually(lambda: giver.scrape()("tactus_client_delay_seconds_count") >= 4 * count)
        giver.process.terminate()
        began = time.monotonic()
        assert giver.process.wait() == 0
        seconds = time.monotonic() - began
        time.sleep(1)
        report = bots.stop()
    assert report["hand_overs"] == count, (report, giver.log())
    return report, seconds


def back_and_forth(key, folder, moves):
    options = ["--key-file", key, "--game", "skirmish", "--mode", "lockstep", "--accept-rooms", "--record", folder,
               "--backend", "127.0.0.1:0"]
    with contextlib.ExitStack() as stack:
        giver, heir = (stack.enter_context(Server(*options)) for _ in range(2))
        bots = stack.enter_context(Bots(giver, "--count", "4", "--room", "a", "--key-file", key))
        eventually(lambda: giver.scrape()("tactus_clients") == 4)
        for _ in range(moves):
            time.sleep(0.1)
            assert Api(giver)("hand-over-room", room="a", heir=heir.address)[0] == 200
            giver, heir = heir, giver
        time.sleep(1)
        report = bots.stop()
        assert giver.stop() == heir.stop() == 0
        last = giver.log().rsplit('recording="', 1)[1].split('"')[0]
    run(BINARY, "splice", *folder.iterdir(), "--output", folder / "whole")
    whole, end = (json.loads(run(BINARY, "replay", "--json", path)) for path in (folder / "whole", last))
    print(f"One match moved {moves} times: {report['hand_overs']} moves of 4 bots, {count_faults(report)} faults; "
          f"the last server ended at {end['final_hash']}, and a replay of all {whole['ticks']} ticks at "
          f"{whole['final_hash']}")


def hand_over():
    lockstep = ["--mode", "lockstep"]
    skirmish = ["--game", "skirmish", *lockstep]
    with tempfile.TemporaryDirectory() as name:
        key = pathlib.Path(name, "key")
        key.write_text(KEY)
        for title, rounds, options, link, program in (
                ("swarm, snapshot", ROUNDS, [], "", BINARY), ("skirmish, lockstep", ROUNDS, skirmish, "", BINARY),
                ("8 MB, snapshot", 20, [], "", HOARD), ("8 MB, lockstep", 20, lockstep, "", HOARD),
                ("swarm on wifi", 20, [], "wifi", BINARY), ("skirmish on wifi", 20, skirmish, "wifi", BINARY)):
            reports = [leave_once(key, options, 4, link, program)[0] for _ in range(rounds)]
            print(f"{title}: the picture held {spread([one['longest_hold_ms'] for one in reports], 0)} ms, at a round "
                  f"trip of {spread([one['rtt_ms_p50'] for one in reports], 0)} ms; "
                  f"{sum(map(count_faults, reports))} faults", flush=True)
        reports, seconds = zip(*(leave_once(key, [], 500) for _ in range(ROUNDS)))
        print(f"50 rooms of 10 left in {spread(seconds, 2)} s; the picture held "
              f"{spread([one['longest_hold_ms'] for one in reports], 0)} ms; {sum(map(count_faults, reports))} faults")
        back_and_forth(key, pathlib.Path(name, "parts"), 100)
