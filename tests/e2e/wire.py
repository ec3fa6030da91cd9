"""Two network namespaces of the caller's own, joined by one wire. End 0 is 192.0.2.1, and end 1 is 192.0.2.2."""
import contextlib
import os
import subprocess


class Wire(contextlib.ExitStack):
    def __init__(self):
        super().__init__()
        self.ends = [f"tactus-{role}-{os.getpid()}" for role in ("server", "bots")]
        for name in self.ends:
            subprocess.run(["ip", "netns", "add", name], check=True)
            self.callback(subprocess.run, ["ip", "netns", "delete", name])
        self.run(0, f"ip link add wire type veth peer name wire netns {self.ends[1]}")
        for end in (0, 1):
            self.run(end, f"ip address add 192.0.2.{end + 1}/24 dev wire")
            self.run(end, "ip link set wire up")
            self.run(end, "ip link set lo up")

    def inside(self, end, *command):
        return ["ip", "netns", "exec", self.ends[end], *command]

    def run(self, end, command, **options):
        subprocess.run(self.inside(end, *command.split()), check=True, text=True, **options)
