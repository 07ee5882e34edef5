"""Stand-ins for what a system and OpenCV make of webcams, so that no real one is needed."""

import threading
import time
from collections import deque

import numpy as np

from dicelens.vision.sources.cameras import Machine


class Desk:
    """The webcams in `names` show `picture`, or else count their frames into their pixels.

    `mishaps` holds "grab" or "retrieve" for each of those calls that is to fail next.
    """

    def __init__(self, devices):
        self.names, self.picture = {0: "Desk [red]Cam"}, None
        self.busy, self.locked, self.frozen, self.allowed = False, set(), False, True
        self.count, self.held, self.opened, self.settings = 0, 0, [], []
        self.mishaps, self.devices = deque(), devices

    def machine(self, system="linux", *, named=True):
        def list_names(_):
            return dict(self.names) if named else None

        return Machine(system, list_names, self.capture, lambda: self.allowed, self.devices)

    def capture(self, number, backend, _):
        self.opened.append((number, backend, threading.current_thread()))
        self.frozen = False
        return _Capture(self, number)


class _Capture:
    def __init__(self, desk, number):
        self.desk, self.number, self.name = desk, number, desk.names.get(number)
        desk.held += self.isOpened()

    def isOpened(self):
        return self.name is not None and self.desk.allowed and self.number not in self.desk.locked

    def set(self, setting, value):
        self.desk.settings.append((setting, value))

    def grab(self):
        time.sleep(0.002)
        return not self.desk.busy and self.name in self.desk.names.values() and self._works("grab")

    def retrieve(self):
        desk, image = self.desk, np.zeros((6, 8, 3), np.uint8)
        if not self._works("retrieve"):
            return False, image + 99
        desk.count += not desk.frozen
        image[0, 0, :2] = divmod(desk.count, 256)
        return True, image if desk.picture is None else desk.picture

    def release(self):
        self.desk.held -= 1

    def _works(self, call):
        failing = self.desk.mishaps and self.desk.mishaps[0] == call
        return not (failing and self.desk.mishaps.popleft())
