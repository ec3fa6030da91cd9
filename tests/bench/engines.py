"""Reading a frame of swarm from C#, against the same from C++."""
import pathlib
import tempfile

from cost import spread
from packages import DotnetChecks
from support import BUILD, Bots, Server, run


def engines():
    with tempfile.TemporaryDirectory() as folder, Server() as server, Bots(server, "--count", "9"):
        programs = [BUILD / "tests/reading_bench"], DotnetChecks(pathlib.Path(folder)).command("reading")
        rounds = [[list(map(float, run(*program, server.address).split())) for program in programs] for _ in range(5)]
    print("\n| Swarm, 100 entities | C++, us | C#, us | C# over C++ |\n|---|---|---|---|")
    for column, name in enumerate(("A frame and its reading", "The reading alone")):
        cpp, csharp = ([times[program][column] for times in rounds] for program in range(2))
        print(f"| {name} | {spread(cpp, 1)} | {spread(csharp, 1)} "
              f"| {spread([ours / theirs for ours, theirs in zip(csharp, cpp)], 2)} |")
