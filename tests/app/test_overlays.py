"""Each overlay's pixels, on cases small enough to work out by hand."""

import numpy as np
from PIL import Image

ORANGE, PURPLE = (230, 159, 0), (204, 121, 167)
IDLE = (255, 205, 230), (240, 100, 170), (140, 40, 100)
BLUE, GRAY = (0, 114, 178), (72, 76, 86)


def open_black(start, *args, size=(76, 62)):
    """On black, an overlay's colour is its own at three quarters."""
    Image.new("RGB", size).save("black.png")
    app = start("black.png", "--filter", "grayscale", "--timing", "off", *args)
    app.settle()
    app.key("Esc")
    return app


def shown_after(app, key, width=76, height=62):
    app.key(key)
    app.settle()
    return app.picture(width, height)


def is_colour(pixels, colour, strength=0.75):
    return (np.abs(pixels - strength * np.array(colour)) <= 1).all(axis=-1)


def test_the_grid_outlines_blocks_and_colours_the_overhang(start):
    app = open_black(start)
    shown = shown_after(app, "g", 80, 64)
    assert is_colour(shown[:62, 76:], IDLE[0], 1).all()
    assert is_colour(shown[62:, :76], IDLE[1], 1).all()
    assert is_colour(shown[62:, 76:], IDLE[2], 1).all()
    row = int(app.place_of_pixel(0, 10)[1])
    edges = [int(app.place_of_pixel(x - 0.5, 0)[0]) for x in range(76)]
    assert np.flatnonzero(app.screenshot()[row, edges, 0] == 255).tolist() == [0, 16, 32, 48, 64]


def test_zooming_in_labels_threads_and_values(start):
    app = start("--filter", "original", "--size", "76x62", "--grid", "on", "--zoom", 120,
                "--centre-x", 34, "--centre-y", 19)
    assert {"(2,3)", "114 78 49"} <= set(app.settle()["text"].splitlines())


def test_divergence_marks_the_warps_on_the_guard(start):
    app = open_black(start)
    shown = shown_after(app, "d")
    assert is_colour(shown[:, :64], BLUE).all() and is_colour(shown[:, 64:], ORANGE).all()
    app.shows("96.9% of warps take it, 19.4% diverge")


def test_tiling_turns_strips_into_patches(start):
    app = start("--filter", "circles", "--size", "64x64", "--period", 40, "--timing", "off")
    app.settle()
    app.key("Esc")
    x, y = np.meshgrid(np.arange(64), np.arange(64))
    ring = np.sqrt(x * x + y * y).astype(int) % 40 >= 30
    for key, width, height in [("d", 32, 1), ("v", 8, 4)]:
        lanes = ring.reshape(64 // height, height, 64 // width, width).sum(axis=(1, 3))
        lanes = lanes.repeat(height, 0).repeat(width, 1)
        shown = shown_after(app, key, 64, 64)
        warmth = shown[..., 0] - shown[..., 2]  # the gray of the picture beneath cancels
        for colour, where in [(GRAY, lanes == 0), (ORANGE, lanes % 32 > 0), (BLUE, lanes == 32)]:
            assert (np.abs(warmth[where] - 0.75 * (colour[0] - colour[2])) <= 2).all()


def test_memory_tells_rows_from_columns(start):
    app = open_black(start, "--block", "256x1", size=(64, 64))
    assert is_colour(shown_after(app, "m", 64, 64), BLUE).all()
    app.click("block:1x256")
    app.settle(lambda status: "1x256" in status["shown"])
    assert is_colour(app.picture(64, 64), ORANGE).all()
    app.shows("32.0 on average; the ideal is 4.0")


def test_the_sm_map_gives_each_block_one_colour(start, gpu):
    app = open_black(start, size=(64, 64))
    blocks = shown_after(app, "s", 64, 64).reshape(4, 16, 4, 16, 3)
    assert (blocks == blocks[:, :1, :, :1]).all() and blocks.any(axis=-1).all()
    assert len(np.unique(blocks.reshape(-1, 3), axis=0)) > 1


def test_with_no_gpu_the_sm_map_says_so(start):
    app = open_black(start, "--engine", "cpu")
    assert not shown_after(app, "s").any()
    app.shows("Only a GPU can say")


def test_the_inspector_follows_the_mouse_and_a_click_pins_it(start):
    app = open_black(start)
    app.key("i")
    app.settle()
    app.hover(*app.place_of_pixel(34, 19))
    app.shows("Block (2,1), thread (2,3), warp 1, lane 18")
    app.shows("i = 19*76 + 34 = 1478")
    app.click_at(*app.place_of_pixel(34, 19))
    app.hover(*app.place_of_pixel(3, 3))
    assert app.settle()["inspected"] == [34, 19]


def test_a_pixel_far_outside_has_no_thread(start):
    start("--size", "9x9", "--pixel", "500,500", "--panel", "inspect").shows("No thread of this")


def test_a_mistake_paints_its_damage(start):
    app = open_black(start)
    app.key("e")
    app.click("mistake:grid-rounded-down")
    app.settle(lambda status: status["engine"] == "emulator")
    missed = is_colour(app.picture(76, 62), PURPLE, 1)
    assert not missed[:48, :64].any() and missed.sum() == 76 * 62 - 64 * 48


def test_occupancy_and_the_toy_scheduler(start):
    app = open_black(start, "--engine", "cpu", "--block", "32x1")
    app.key("o")
    app.choose("card", "T4")
    app.shows("16 blocks per SM, limited by block slots")
    app.key("h")
    app.shows("2 blocks per SM, limited by shared memory")
    app.click("toy-step")
    app.shows("Block 0 starts on SM 0.")


def test_a_click_on_the_sweep_applies_its_shape(start):
    app = start("--lesson", "block-shape", "--step", 6)
    app.key("PageDown")
    app.settle()
    assert app.click("shape:64x2")["scene"]["block"] == "64x2"
