"""Random use of the real window: WARPGLASS_MONKEY actions, from WARPGLASS_MONKEY_SEED."""

import contextlib
import os
import random
import signal
from pathlib import Path

from PIL import Image
from Xlib import X
from Xlib.ext import xtest

import expected

ACTIONS = int(os.environ.get("WARPGLASS_MONKEY", 200))
SEED = int(os.environ.get("WARPGLASS_MONKEY_SEED", 5))
KERNELS = Path(__file__).parents[1] / "data/kernels"
KEYS = [*"123456789vvafz=-wxtgdmsikohlbrcey.un", "Space", "Esc", "Left", "Right", "PageDown",
        "PageUp", "F1", "Ctrl+=", "Ctrl+-", "Ctrl+-", "Ctrl+c", "Ctrl+o", "Ctrl+s", "Ctrl+l",
        "Ctrl+z", "Ctrl+x", "Ctrl+g", "Ctrl+v", "F2", "F2", "F3", "F4", "Ctrl+r", "Ctrl+f"]
TYPED = ["0", "-5", "99999999999", "1e30", "nan", "1,5", "7", "abc", "64", "0.0001", "1024"]
SLIDERS = ["sigma", "kernel-size", "gain", "threshold", "block-x", "block-y", "period", "window",
           "thickness", "tile-x", "tile-y", "toy-sms", "toy-threads", "toy-bytes", "visit", "time"]
SIZES = [(1, 1), (40, 700), (1200, 30), (300, 200), (800, 600), (1280, 720), (1280, 720)]


def make_files(folder):
    for name, size in [("a.png", (76, 62)), ("写真 ##%n.bmp", (1, 1)), ("wide.jpg", (1100, 3))]:
        expected.noise_file(folder / name, *size)
    Image.new("RGB", (1500, 1000), "teal").save(folder / "large.png")
    texts = {"empty.png": "", "paper.pdf": "%PDF-1.4", "huge.ppm": "P6 99999 99999 255 ",
             "bad.json": '{"sigma": 99}', "lost.json": '{"image": "gone.png", "a": {"image": "x"}}',
             "scene.json": '{"filter": "circles", "size": "200x99", "a": {"size": "9x9"}}'}
    for name, text in texts.items():
        (folder / name).write_text(text)
    # Those that are sound or that race: on a GPU, none leaves its buffers at any size or block.
    for name in ["sound/whole-program.cu", "sound/histogram-shared.cu", "sound/halo-tile.cu",
                 "sound/two-passes.cu", "faulty/histogram-race.cu"]:
        (folder / Path(name).name).write_text((KERNELS / name).read_text())
    (folder / "broken.cu").write_text("__global__ void f(float* out) { out[0] = ; }")
    return sorted(folder.iterdir()) + [folder, folder / "missing.png"]


class Monkey:
    def __init__(self, app, files):
        self.app, self.files, self.random = app, files, random.Random(SEED)

    def place(self, names=None):
        """Of a control on show. The dialogs' buttons are left alone: they would write files.
        So is Quit."""
        controls = self.app.status()["controls"]
        usable = [name for name in sorted(controls)
                  if (name in names if names else not name.startswith(("dialog", "present")))]
        x, y, width, height = controls[self.random.choice(usable)] if usable else (0, 0, 1, 1)
        x, y = x + self.random.random() * width, y + self.random.random() * height
        left, top, width, height = controls.get("quit", (0, 0, 0, 0))
        return (0, 0) if -4 < x - left < width + 4 and -4 < y - top < height + 4 else (x, y)

    def point(self, place):
        self.app.after(lambda: self.app.move(*(max(0, min(v, 2000)) for v in place)), 1)

    def press(self, down, number=1):
        kind = X.ButtonPress if down else X.ButtonRelease
        self.app.after(lambda: xtest.fake_input(self.app.server, kind, number), 1)

    def click(self, names=None):
        self.point(self.place(names))
        self.press(True)
        self.press(False)

    def drag(self):
        tabs = [name for name in self.app.status()["controls"] if name.startswith("tab:")]
        self.point(self.place(SLIDERS + ["canvas"] + tabs))
        self.press(True)
        self.point((self.random.randrange(1280), self.random.randrange(720)))
        self.press(False)

    def wheel(self):
        self.point(self.place(["canvas"]))
        number = self.random.choice([4, 4, 5])
        for _ in range(self.random.randrange(1, 9)):
            xtest.fake_input(self.app.server, X.ButtonPress, number)
            xtest.fake_input(self.app.server, X.ButtonRelease, number)

    def choose(self):
        lists = ["filters", "variant", "route", "engine", "view", "border", "shape", "card"]
        self.click(lists)
        self.click([name for name in self.app.status()["controls"]
                    if ":" in name and name.split(":")[0] in lists])

    def key(self, keys=KEYS):
        keysyms = self.app.keysyms(self.random.choice(keys))
        self.app.after(lambda: (self.app.send_keys(keysyms, True),
                                self.app.send_keys(keysyms, False)), 1)

    def type_value(self):
        control = self.app.keysyms("Ctrl")
        self.app.send_keys(control, True)
        self.click(SLIDERS)
        self.app.send_keys(control, False)
        if self.app.after(lambda: self.app.move(0, 0), 1)["typing"]:
            self.app.type(self.random.choice(TYPED))
            self.app.key("Enter")

    def edit(self):
        self.app.key(self.random.choice(["Ctrl+e", "Ctrl+e", "Ctrl+n"]))
        for _ in range(3):
            self.app.key(self.random.choice(["Down", "Shift+PageDown", "Enter", "Ctrl+x", "Ctrl+v",
                                             "Ctrl+z", "Ctrl+/", "Shift+Tab", "Delete"]))
        self.app.type(self.random.choice(TYPED))
        self.app.key("Esc")

    def step(self):
        self.key(["j", "F3"])
        for _ in range(4):
            self.key(["Right", "Right", "Left", "Down", "Up", "]", "[", ".", "q", "PageDown"])

    def kill_a_child(self):
        """The compiler's process, or on a GPU the one that runs a user's kernel."""
        children = self.app.children()
        if children:
            with contextlib.suppress(ProcessLookupError):
                os.kill(self.random.choice(children), signal.SIGKILL)

    def drop(self):
        for _ in range(self.random.randrange(1, 3)):
            self.app.drop(*self.random.sample(self.files, self.random.randrange(1, 3)))

    def resize(self):
        width, height = self.random.choice(SIZES)
        self.app.window.configure(x=0, y=0, width=width, height=height)

    def minimise(self):
        self.app.window.unmap()
        self.app.server.sync()
        self.app.window.map()
        self.app.focus()

    def act(self):
        if {"dialog-name", "close-help"} & self.app.status()["controls"].keys():
            self.app.key("Esc")
        weights = {self.click: 25, self.drag: 15, self.wheel: 6, self.choose: 10, self.key: 25,
                   self.type_value: 6, self.drop: 8, self.resize: 4, self.minimise: 1,
                   self.edit: 3, self.step: 3, self.kill_a_child: 4}
        self.random.choices(list(weights), list(weights.values()))[0]()


def memory_at_rest(app):
    """In MiB, on the host and on the GPU, with the same small scene each time."""
    app.window.configure(x=0, y=0, width=1280, height=720)
    app.drop(app.folder / "rest.json")
    app.settle(lambda status: "original copy 16x16 on gradient 8x8" in status.get("shown", ""))
    return app.resident_mib(), app.gpu_mib()


def test_random_use_leaves_the_window_working(start, tmp_path):
    (tmp_path / "files").mkdir()
    (tmp_path / "rest.json").write_text('{"filter": "original", "size": "8x8"}')
    app = start("--size", "200x120")
    monkey = Monkey(app, make_files(tmp_path / "files"))
    used = []
    for _ in range(5):
        for _ in range(ACTIONS // 5):
            monkey.act()
        used.append(memory_at_rest(app))
        print("MiB on the host and on the GPU:", used[-1], flush=True)
    if ACTIONS >= 5000:  # a short run is still meeting kernels and fonts for the first time
        assert all(last - second < 100 for second, last in zip(used[1], used[-1])), used
    assert "CUDA failed" not in app.errors()
    app.drop(tmp_path / "files/large.png")  # the fixture then quits in mid-load


def test_quitting_in_mid_work_is_clean(start):
    app = start("--engine", "emulator", "--variant", "naive", "--sigma", 8, "--overlay", "memory")
    app.shows("Computing")
    assert app.quit() == 0
