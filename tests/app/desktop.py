"""Drives the real window from outside: X input, drops and screenshots."""

import contextlib
import json
import os
import shutil
import subprocess
import time
from pathlib import Path

import numpy as np
from Xlib import X, XK, display
from Xlib.ext import xtest
from Xlib.protocol import event

PATIENCE_S = float(os.environ.get("WARPGLASS_TEST_PATIENCE", 90))
KEYSYMS = {"Ctrl": "Control_L", "Shift": "Shift_L", "Esc": "Escape", "Enter": "Return",
           "PageDown": "Next", "PageUp": "Prior", "Space": "space"}


def until(probe, what):
    deadline = time.monotonic() + PATIENCE_S
    while not (found := probe()):
        assert time.monotonic() < deadline, f"timed out waiting for {what}"
        time.sleep(0.001)
    return found


@contextlib.contextmanager
def virtual_screen():
    """Starts Xvfb, and gives the name of its display."""
    with subprocess.Popen(["Xvfb", "-displayfd", "1", "-screen", "0", "1280x720x24", "-nolisten",
                           "tcp", "-noreset"],
                          stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            yield ":" + server.stdout.readline().strip()
        finally:
            server.terminate()


class App:
    """One run of the program. It reports each frame in a status file."""

    def __init__(self, program, folder, *args, env=None):
        self.folder = Path(folder)
        self.status_path = self.folder / "status.json"
        self.status_path.unlink(missing_ok=True)
        self.log = self.folder / "stderr.txt"
        self.server = display.Display()
        self.move(0, 0)
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [program, *map(str, args)], stderr=log, cwd=self.folder,
                env={**os.environ, "WARPGLASS_STATUS": str(self.status_path), **(env or {})})
        self.wait(lambda status: True, "the first frame")
        self.window = until(self.find_window, "the window")
        self.focus()

    def find_window(self):
        for window in self.server.screen().root.query_tree().children:
            # Under Wine the class is the file's name, and hidden windows have it too.
            if ((window.get_wm_class() or ("",))[0] in ("warpglass", "warpglass.exe")
                    and window.get_attributes().map_state == X.IsViewable):
                return window
        return None

    def focus(self):
        self.window.set_input_focus(X.RevertToParent, X.CurrentTime)
        self.server.sync()

    def status(self):
        assert self.process.poll() is None, f"exit {self.process.returncode}: {self.errors()}"
        try:
            return json.loads(self.status_path.read_text())
        except FileNotFoundError:
            return None

    def errors(self):
        return self.log.read_text(errors="replace")

    def title(self):
        name = self.window.get_full_property(self.server.intern_atom("_NET_WM_NAME"), 0)
        return name.value.decode()

    def wait(self, test, what="a state"):
        try:
            return until(lambda: (status := self.status()) and test(status) and status, what)
        except AssertionError:
            print({**(self.status() or {}), "controls": "…"})
            raise

    def after(self, act, frames=2):
        """Acts, and waits for a frame that began later and has taken all the input."""
        start = self.status()["frame"]
        act()
        self.server.sync()
        return self.wait(
            lambda status: status["frame"] >= start + frames and not status.get("queued"),
            "a frame")

    def settle(self, test=lambda status: True):
        """Waits until every result is in, and the frame that shows them is on screen."""
        return self.wait(lambda status: status["settled"] and test(status), "the results")

    def shows(self, words):
        return self.wait(lambda status: words in status["text"], f"the text {words!r}")

    def corner(self):
        place = self.server.screen().root.translate_coords(self.window, 0, 0)
        return place.x, place.y

    def move(self, x, y):
        xtest.fake_input(self.server, X.MotionNotify, x=int(x), y=int(y))
        self.server.sync()

    def hover(self, x, y):
        left, top = self.corner()
        self.move(left + x + 1, top + y)  # a move to where the mouse already is makes no event
        return self.after(lambda: self.move(left + x, top + y))

    def button(self, down, number=1):
        kind = X.ButtonPress if down else X.ButtonRelease
        return self.after(lambda: xtest.fake_input(self.server, kind, number))

    def release(self):
        """Ends a click, with no wait for a frame."""
        xtest.fake_input(self.server, X.ButtonRelease, 1)
        self.server.sync()

    def place_of(self, control, across=0.5):
        status = self.wait(lambda status: control in status["controls"], f"the control {control}")
        x, y, width, height = status["controls"][control]
        return x + across * width, y + height / 2

    def place_of_pixel(self, x, y):
        status = self.status()
        return (status["origin"][0] + (x + 0.5) * status["zoom"],
                status["origin"][1] + (y + 0.5) * status["zoom"])

    def click_at(self, x, y):
        self.hover(x, y)
        self.button(True)
        return self.button(False)

    def click(self, control, across=0.5):
        self.place_of(control)
        self.hover(*self.place_of(control, across))  # a popup's first frame is not yet in place
        return self.click_at(*self.place_of(control, across))

    def choose(self, combo, name):
        self.click(combo)
        return self.click(f"{combo}:{name}")

    def send_keys(self, keysyms, down):
        for keysym in keysyms:
            code = self.server.keysym_to_keycode(keysym)
            xtest.fake_input(self.server, X.KeyPress if down else X.KeyRelease, code)
        self.server.sync()

    def keysyms(self, chord):
        names = [chord] if len(chord) == 1 else chord.split("+")
        return [ord(name) if len(name) == 1 else XK.string_to_keysym(KEYSYMS.get(name, name))
                for name in names]

    def key(self, chord):
        """Such as "g" or "Ctrl+s". It stays down for a frame, as a finger would hold it."""
        keysyms = self.keysyms(chord)
        self.after(lambda: self.send_keys(keysyms, True))
        return self.after(lambda: self.send_keys(reversed(keysyms), False))

    def type(self, text):
        def press_all():
            for letter in text:
                shifted = next(self.server.keysym_to_keycodes(ord(letter)))[1] == 1
                keysyms = [XK.XK_Shift_L] * shifted + [ord(letter)]
                self.send_keys(keysyms, True)
                self.send_keys(reversed(keysyms), False)
        self.after(press_all, frames=3)

    def type_into(self, slider, text):
        self.hover(*self.place_of(slider))
        self.after(lambda: self.send_keys(self.keysyms("Ctrl"), True))
        self.button(True)
        self.button(False)
        self.after(lambda: self.send_keys(self.keysyms("Ctrl"), False))
        self.type(text)
        return self.key("Enter")

    def answer_dialog(self, name):
        self.wait(lambda status: status["typing"], "the dialog")
        self.type(str(name))
        return self.key("Enter")

    def resize(self, width, height):
        self.after(lambda: self.window.configure(x=0, y=0, width=width, height=height))

    def drop(self, *paths):
        """Plays the source's part in the XDND protocol, as a file manager would."""
        atom = self.server.intern_atom
        uris = [path if "://" in str(path) else Path(path).absolute().as_uri() for path in paths]
        source = self.server.screen().root.create_window(0, 0, 1, 1, 0, 0, X.InputOnly)
        source.set_selection_owner(atom("XdndSelection"), X.CurrentTime)

        def tell(message, *words):
            self.window.send_event(event.ClientMessage(
                window=self.window, client_type=atom(message), data=(32, [source.id, *words])))
            self.server.sync()

        def hear(test):
            return until(lambda: self.status() and self.server.pending_events()
                         and test(heard := self.server.next_event()) and heard, "the drop")

        def hear_message(name):
            hear(lambda heard: getattr(heard, "client_type", None) == atom(name))

        tell("XdndEnter", 5 << 24, atom("text/uri-list"), 0, 0)
        tell("XdndPosition", 0, 0, X.CurrentTime, atom("XdndActionCopy"))
        hear_message("XdndStatus")
        tell("XdndDrop", 0, X.CurrentTime, 0, 0)
        ask = hear(lambda heard: heard.type == X.SelectionRequest)
        self.window.change_property(ask.property, ask.target, 8, "\r\n".join(uris).encode())
        self.after(lambda: self.window.send_event(event.SelectionNotify(
            time=ask.time, requestor=ask.requestor, selection=ask.selection, target=ask.target,
            property=ask.property)))
        hear_message("XdndFinished")
        source.destroy()

    def screenshot(self):
        size = self.window.get_geometry()
        raw = self.server.screen().root.get_image(
            *self.corner(), size.width, size.height, X.ZPixmap, 0xFFFFFFFF)
        return np.frombuffer(raw.data, np.uint8).reshape(size.height, size.width, 4)[..., 2::-1]

    def picture(self, width, height):
        """The colour on screen at the middle of each image pixel."""
        x, y = self.place_of_pixel(*np.meshgrid(np.arange(width), np.arange(height)))
        return self.screenshot()[y.astype(int), x.astype(int)].astype(int)

    def children(self):
        found = subprocess.run(["pgrep", "-P", str(self.process.pid)], capture_output=True)
        return [int(pid) for pid in found.stdout.split()]

    def cpu_seconds(self):
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().rsplit(")", 1)[1].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def resident_mib(self):
        pages = int(Path(f"/proc/{self.process.pid}/statm").read_text().split()[1])
        return pages * os.sysconf("SC_PAGE_SIZE") / 2**20

    def gpu_mib(self):
        """Of this process, or of the whole card where the driver does not tell processes apart."""
        def query(what):
            lines = subprocess.check_output(["nvidia-smi", what, "--format=csv,noheader,nounits"])
            return [line.split(", ") for line in lines.decode().splitlines()]
        if not shutil.which("nvidia-smi"):
            return 0
        own = dict(query("--query-compute-apps=pid,used_memory")).get(str(self.process.pid), "")
        return int(own if own.isdigit() else query("--query-gpu=memory.used")[0][0])

    def close(self):
        """Does what the window's close button does."""
        if self.process.poll() is None:
            atom = self.server.intern_atom
            self.window.send_event(event.ClientMessage(
                window=self.window, client_type=atom("WM_PROTOCOLS"),
                data=(32, [atom("WM_DELETE_WINDOW"), X.CurrentTime, 0, 0, 0])))
            self.server.sync()

    def quit(self):
        """Closes the window, and returns the exit code."""
        self.close()
        try:
            return self.process.wait(PATIENCE_S)
        finally:
            self.process.kill()
