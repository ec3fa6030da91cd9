"""The simulated wifi link, for one client that is not one of Tactus's bots."""
import heapq
import random
import select
import socket
import threading
import time


class WifiRelay(threading.Thread):
    """Passes datagrams between a client and a server on loopback, with 40 ± 20 ms and 5% loss each way."""

    def __init__(self, server):
        super().__init__(daemon=True)
        self.server = server.game_port
        self.socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self.socket.bind(("127.0.0.1", 0))
        self.address = "127.0.0.1:%d" % self.socket.getsockname()[1]
        self.stopping = False

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stopping = True
        self.join()
        self.socket.close()

    def run(self):
        dice, waiting, client = random.Random(1), [], None
        while not self.stopping:
            while waiting and waiting[0][0] <= time.monotonic():
                self.socket.sendto(*heapq.heappop(waiting)[1:])
            if select.select([self.socket], [], [], max(waiting[0][0] - time.monotonic(), 0) if waiting else 0.1)[0]:
                datagram, sender = self.socket.recvfrom(2048)
                client = client if sender == self.server else sender
                if dice.random() >= 0.05:
                    due = time.monotonic() + dice.uniform(0.02, 0.06)
                    heapq.heappush(waiting, (due, datagram, client if sender == self.server else self.server))
