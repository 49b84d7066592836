"""Drives a client's window as a player would, with xdotool, and looks at it with ImageMagick."""

import ctypes
import fcntl
import json
import os
import subprocess
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Optional

from harness import BIN, ROOT, EndToEnd, Process, Server, command_for, wait_until

Color = tuple[int, int, int]
State = dict[str, Any]

WINE_PREFIX = ROOT / "build/wine-windows"

ACCENT: Color = (0x5C, 0xD6, 0xFF)
FAILURE: Color = (0xFF, 0x7A, 0x8A)
WARNING: Color = (0xFF, 0xAB, 0x2E)
TEXT: Color = (0xEE, 0xF1, 0xFF)


class Screenshot:
    def __init__(self, ppm: bytes):
        _, size, _, self._pixels = ppm.split(b"\n", 3)
        self.width, self.height = map(int, size.split())

    def at(self, x: int, y: int) -> Color:
        start = 3 * (y * self.width + x)
        red, green, blue = self._pixels[start : start + 3]
        return red, green, blue

    def count(self, wanted: Callable[[Color], bool], x: float, y: float, width: int, height: int) -> int:
        """The pixels of a kind in the box that is centred on (x, y)."""
        columns = range(max(0, int(x) - width // 2), min(self.width, int(x) + width // 2))
        rows = range(max(0, int(y) - height // 2), min(self.height, int(y) + height // 2))
        return sum(wanted(self.at(column, row)) for row in rows for column in columns)


def mark_as_shown(display_name: str, window: int) -> None:
    """Sets WM_STATE, as a window manager would. Until that is done, Wine 10 ignores every change of focus."""
    xlib = ctypes.CDLL("libX11.so.6")
    xlib.XOpenDisplay.restype = ctypes.c_void_p
    display = ctypes.c_void_p(xlib.XOpenDisplay(display_name.encode()))
    assert display, f"cannot open the display {display_name}"
    name = ctypes.c_ulong(xlib.XInternAtom(display, b"WM_STATE", False))
    normal_state = (ctypes.c_long * 2)(1, 0)
    xlib.XChangeProperty(display, ctypes.c_ulong(window), name, name, 32, 0, normal_state, 2)
    xlib.XCloseDisplay(display)


class Window:
    """The one Arena window on a virtual display, with the keyboard focus."""

    def __init__(self, display: Mapping[str, str], client: Process):
        self.client = client
        self._held: set[str] = set()
        self._env = {**os.environ, **display, "LC_ALL": "C.UTF-8"}
        # The title gains its figures after a second of frames.
        wait_until(lambda: self._search() or client.popen.poll() is not None, f"a window of {client.command}")
        self.id = self._search()
        assert self.id, f"no window from {client}"
        mark_as_shown(display["DISPLAY"], int(self.id))
        self.focus()

    def _search(self) -> str:
        return self._xdotool("search", "--name", "^Arena - FPS", check=False)

    def end(self) -> None:
        """Kills the client, and leaves the display as it was found."""
        self.client.kill()
        for key in list(self._held):
            self.release(key)
        self._xdotool("mouseup", 1)
        wait_until(lambda: not self._search(), "the window to close")

    def _xdotool(self, *args: object, check: bool = True) -> str:
        command = ["xdotool", *map(str, args)]
        return subprocess.run(command, env=self._env, check=check, capture_output=True, text=True).stdout.strip()

    @property
    def title(self) -> str:
        return self._xdotool("getwindowname", self.id)

    def focus(self) -> None:
        self._xdotool("windowfocus", "--sync", self.id)

    def unfocus(self) -> None:
        """Gives the focus to the root window. The pointer leaves too, or X would still send keys to what it is over."""
        root = self._xdotool("search", "--maxdepth", 0, "--name", "")
        self._xdotool("mousemove", 1599, 999, "windowfocus", root)

    def resize(self, width: int, height: int) -> None:
        self._xdotool("windowsize", self.id, width, height)

    def hold(self, key: str) -> None:
        self._xdotool("keydown", key)
        self._held.add(key)

    def release(self, key: str) -> None:
        self._xdotool("keyup", key)
        self._held.discard(key)

    def tap(self, key: str) -> None:
        self._xdotool("key", key)

    def type(self, text: str) -> None:
        self._xdotool("type", text)

    def mouse(self, action: str, x: float, y: float) -> None:
        """`action` is click, mousedown or mouseup, of the left button."""
        self._xdotool("mousemove", "--window", self.id, int(x), int(y), action, 1)

    def screenshot(self) -> Screenshot:
        command = ["import", "-silent", "-window", self.id, "-depth", "8", "ppm:-"]
        return Screenshot(subprocess.run(command, env=self._env, check=True, capture_output=True).stdout)

    def until(self, shows: Callable[[Screenshot], bool], what: str) -> None:
        wait_until(lambda: shows(self.screenshot()), f"the window to show {what}")


def dump(replay: Path, tick: int) -> Optional[State]:
    """The state after a tick, or nothing if the replay does not reach it yet."""
    command = [str(BIN / "instep-desync"), "dump", str(replay), "--tick", str(tick)]
    done = subprocess.run(command, check=False, capture_output=True, encoding="utf-8")
    return json.loads(done.stdout) if done.returncode == 0 else None


def objects(state: State, group: str) -> list[State]:
    return list(state["game"]["world"][group]["objects"])


class WithWindows(EndToEnd):
    """Opens clients on a virtual display, and keeps what they remember out of the user's folders."""

    win32 = False

    display: dict[str, str]

    @classmethod
    def setUpClass(cls) -> None:
        owner = EndToEnd()
        cls.addClassCleanup(owner.doCleanups)
        cls.display = owner.virtual_display()
        # An X server resets when its last client leaves, and meanwhile refuses new ones.
        owner.addCleanup(Process(["xdotool", "sleep", 3600], cls.display).kill)
        if cls.win32:
            cls._take_wine(owner)

    @classmethod
    def _take_wine(cls, owner: EndToEnd) -> None:
        """While it runs, a Wine prefix is tied to one display. So windows have their own, and take turns with it."""
        WINE_PREFIX.parent.mkdir(exist_ok=True)
        lock = WINE_PREFIX.with_suffix(".lock").open("w")
        owner.addCleanup(lock.close)
        fcntl.flock(lock, fcntl.LOCK_EX)
        cls.display["WINEPREFIX"] = str(WINE_PREFIX)
        env = {**command_for("instep-client", windows=True)[1], **cls.display}
        owner.addCleanup(lambda: Process(["wineserver", "--wait"], env).wait())
        if not WINE_PREFIX.exists():
            Process(["wineboot", "--init"], env).wait()

    def remembered(self) -> list[Path]:
        """The files in which the start dialog keeps its answers."""
        return list((WINE_PREFIX / "drive_c/users" if self.win32 else self.folder).rglob("arena.json"))

    def open(self, *args: object) -> Window:
        env = {**self.display, "XDG_STATE_HOME": str(self.folder)}
        window = Window(self.display, self.start("instep-client", *args, windows=self.win32, env=env))
        self.addCleanup(window.end)
        return window

    def replay(self) -> Path:
        return wait_until(lambda: next(self.folder.glob("*.replay"), None), "a replay")

    def state_where(self, server: Server, wanted: Callable[[State], bool], what: str) -> State:
        """Watches the recording of a running match, from the present on, for such a state."""

        def probe() -> Optional[State]:
            seen = len(server.events("stats"))
            tick = wait_until(lambda: server.events("stats")[seen:], "the next second")[0]["tick"]
            state = wait_until(lambda: dump(self.replay(), tick), f"tick {tick} to be recorded")
            return state if wanted(state) else None

        return wait_until(probe, what)
