"""Measures the real window: python3 tests/app/measure_window.py PROGRAM FOLDER [WxH].

Drops a JPEG of that size, drags sigma under `tuned`, and hovers with an overlay on. Then it drops a
whole program and drags its block. It uses the current DISPLAY, leaves screenshots in FOLDER and
asserts nothing: speed is no test.
"""

import subprocess
import sys
import time
from pathlib import Path

import numpy as np
from PIL import Image

from desktop import App

WHOLE_PROGRAM = Path(__file__).resolve().parents[1] / "data/kernels/sound/whole-program.cu"


def drag(app, slider, least, most):
    """To and fro between two shares of its width."""
    left, top = app.corner()
    (start, y), (end, _) = app.place_of(slider, least), app.place_of(slider, most)
    app.hover(start, y)
    app.button(True)
    changes_ms, shown = [], []
    began, first_frame = time.perf_counter(), app.status()["frame"]
    for x in np.tile(np.r_[np.arange(start, end), np.arange(end, start, -1)], 3):
        app.move(left + x, top + y)
        time.sleep(0.002)
        status = app.status()
        changes_ms.append(status["change_ms"])
        shown.append(status["shown"])
    seconds = time.perf_counter() - began
    status = app.button(False)
    return {"change_ms": np.median(changes_ms), "worst_change_ms": max(changes_ms[40:]),
            "frames_per_second": (status["frame"] - first_frame) / seconds,
            "pictures_per_second": sum(a != b for a, b in zip(shown, shown[1:])) / seconds,
            **{key: status[key] for key in ("engine", "route", "frame_ms", "delivery_ms")}}


def hover_ms(app, width, height):
    """From the mouse's move to the frame that shows that block."""
    left, top = app.corner()
    times_ms = []
    for share in np.linspace(0.1, 0.6, 12):
        old = app.status().get("inspected")
        x, y = app.place_of_pixel(width * share, height * (0.9 - share / 2))
        start = time.perf_counter()
        app.move(left + x, top + y)
        app.wait(lambda status: status.get("inspected") != old)
        times_ms.append(1000 * (time.perf_counter() - start))
    return {"median": np.median(times_ms), "worst": max(times_ms)}


def main(program, folder, size="3840x2160"):
    program, folder = str(Path(program).resolve()), Path(folder).resolve()
    width, height = map(int, size.split("x"))
    subprocess.run([program, "render", "--filter", "original", "--pattern", "showcase", "--engine",
                    "cpu", "--size", "3840x2160", "-o", folder / "photo.ppm"], check=True)
    Image.open(folder / "photo.ppm").resize((width, height)).save(folder / "lake.jpg", quality=95)
    app = App(program, folder, "--variant", "tuned", "--gain", 12, "--size", "64x64")
    app.settle()
    idle_mib = app.gpu_mib()
    app.drop(folder / "lake.jpg")
    app.settle(lambda status: "lake" in status["shown"])
    print("sigma from 0.3 to 3.7, which is K = 31:", drag(app, "sigma", 0.02, 0.44))
    app.type_into("sigma", "3.8")
    app.key("w")
    app.key("Esc")  # a message would cover the picture
    app.settle()
    print("GPU bytes per pixel, wiping:", (app.gpu_mib() - idle_mib) * 2**20 / (width * height))
    app.hover(1, 1)
    time.sleep(5)
    print("kernel ms at K = 31:", app.status()["kernel_ms"])
    Image.fromarray(app.screenshot()).save(folder / f"window-{size}.png")
    app.key("w")
    app.key("m")
    for variant in ("tuned", "shared-tile"):
        app.choose("variant", variant)
        app.wait(lambda status: variant in status["shown"])
        print("hover ms under", variant, hover_ms(app, width, height))
    app.key("m")
    app.drop(WHOLE_PROGRAM, folder / "lake.jpg")  # with a picture, only its kernel is run
    app.settle(lambda status: "whole-program" in status["shown"] and "lake" in status["shown"])
    print("a whole program's block:", drag(app, "block-x", 0.2, 0.58))
    app.settle()
    Image.fromarray(app.screenshot()).save(folder / f"program-{size}.png")
    app.key("m")
    print("hover ms under it", hover_ms(app, width, height))
    print("exit code:", app.quit())


if __name__ == "__main__":
    main(*sys.argv[1:])
