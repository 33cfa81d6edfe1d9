"""The real window: its controls, drops, files and recovery."""

import json
import shlex
import time

import numpy as np
import pytest
from PIL import Image

import expected

SMALL = ("--size", "76x62", "--timing", "off")


def picture(app, words, width=76, height=62):
    app.settle(lambda status: words in status["shown"])
    app.hover(1, 1)  # a tooltip or a message would cover the picture
    app.key("Esc")
    app.settle()
    return app.picture(width, height)


def test_each_filter_can_be_picked(start):
    app = start(*SMALL, "--view", "magnitude", "--period", 20)
    rgb = expected.gradient(76, 62)
    padded = np.pad(expected.luminance(rgb), [(0, 0), (1, 1)], "edge")
    for name, wanted in [("grayscale", expected.luminance(rgb)),
                         ("circles", expected.rings(76, 62, 20, 10)),
                         ("average", (padded[:, :-2] + padded[:, 1:-1] + padded[:, 2:]) / 3),
                         ("original", rgb),
                         ("log", expected.log_magnitude(rgb, 1.4, 13))]:
        app.choose("filters", name)
        expected.assert_close(picture(app, name), wanted)


def test_a_slider_shows_while_held_and_k_follows_until_set(start):
    rgb = expected.noise_file("in.png", 76, 62)
    app = start("in.png", "--timing", "off", "--view", "magnitude")
    picture(app, "sigma=1.4")
    app.hover(*app.place_of("sigma", 0.3))
    app.button(True)
    sigma = float(app.hover(*app.place_of("sigma", 0.45))["scene"]["sigma"])
    k = int(np.ceil(8 * sigma)) | 1
    app.settle(lambda status: f"kernel-size={k} sigma={sigma:g} " in status["shown"])
    expected.assert_close(app.picture(76, 62), expected.log_magnitude(rgb, sigma, k))
    app.button(False)
    app.type_into("kernel-size", "8")
    app.type_into("sigma", "1,5")
    app.settle(lambda status: "kernel-size=9 sigma=1.5 " in status["shown"])
    assert app.type_into("sigma", "99")["scene"]["sigma"] == "8"


def test_presets_set_the_block_and_an_illegal_one_keeps_the_picture(start):
    app = start(*SMALL, "--filter", "grayscale")
    app.shows("5x4 blocks\nPer block\n256 threads, 8 warps\nIdle threads\n408\n")
    app.click("block:256x1")
    before = picture(app, "256x1")
    app.type_into("block-y", "8")
    status = app.shows("2048 threads, and CUDA allows at most 1024")
    assert "256x1" in status["shown"]
    app.hover(1, 1)  # off the slider, whose tooltip would cover the picture
    assert (app.picture(76, 40) == before[:40]).all()


def test_drops_open_step_and_fail_without_loss(start, tmp_path):
    names = ["café 100%s ##1.png", "写真.png"]
    images = [expected.noise_file(name, 40, 30, seed) for seed, name in enumerate(names)]
    (tmp_path / "cut.png").write_bytes((tmp_path / names[0]).read_bytes()[:300])
    app = start(*SMALL, "--filter", "original")
    app.drop(*names)
    assert (picture(app, names[0], 40, 30) == images[0]).all()
    assert app.title() == "warpglass - " + names[0] and names[0] in app.status()["text"]
    app.key("Right")
    app.settle(lambda status: names[1] in status["shown"])
    for bad, cause in [("cut.png", "truncated"), (tmp_path, "folder"), ("https://a.test/b", "URL")]:
        app.drop(bad)
        assert str(bad) in app.shows(cause)["text"]
        assert (picture(app, names[1], 40, 30) == images[1]).all()


def test_transparency_shows_a_checkerboard(start):
    Image.new("RGBA", (76, 62), (255, 0, 0, 0)).save("clear.png")
    app = start("clear.png", "--filter", "original", "--timing", "off")
    assert set(picture(app, "clear").flat) == {153, 204}


def test_zoom_stays_under_the_cursor_and_a_drag_pans(start):
    app = start(*SMALL)
    zoom = app.settle()["zoom"]
    place = app.place_of_pixel(20, 15)
    app.hover(*place)
    for _ in range(3):
        app.button(True, 4)
        app.button(False, 4)
    assert app.status()["zoom"] == pytest.approx(zoom * 1.25**3)
    assert app.place_of_pixel(20, 15) == pytest.approx(place, abs=3)
    app.button(True)
    app.hover(place[0] + 60, place[1] + 40)
    assert "pixel" not in app.button(False)["scene"]
    assert app.place_of_pixel(20, 15) == pytest.approx((place[0] + 60, place[1] + 40), abs=5)
    assert app.key("z")["zoom"] == 1
    assert app.key("f")["zoom"] == zoom


def test_thin_lines_average_out_when_zoomed_out(start):
    Image.fromarray(np.tile(np.uint8([255, 0, 0]), (300, 400))).save("lines.png")
    app = start("lines.png", "--filter", "original", "--timing", "off", "--zoom", 1 / 3,
                "--centre-x", 600, "--centre-y", 150)
    expected.assert_close(picture(app, "lines", 1190, 290)[9:, 9:], np.full((1, 1), 85))


@pytest.mark.parametrize("side", [2, 3, 4, 5, 8])
def test_a_shrunk_picture_shows_the_mean_of_each_square(start, side):
    rgb = expected.noise_file("in.png", 40 * side, 20 * side)
    app = start("in.png", "--filter", "original", "--timing", "off", "--zoom", 1 / side)
    picture(app, "in.png")
    left, top = map(round, app.status()["origin"])
    expected.assert_close(app.screenshot()[top:top + 20, left:left + 40].astype(int),
                          rgb.reshape(20, side, 40, side, 3).mean(axis=(1, 3)))


def test_the_wipe_shows_the_input_on_its_left(start):
    app = start(*SMALL, "--filter", "grayscale")
    app.key("w")
    shown, rgb = picture(app, "grayscale")[:55], expected.gradient(76, 62)[:55]
    assert (shown[:, :35] == rgb[:, :35]).all()
    expected.assert_close(shown[:, 41:], expected.luminance(rgb)[:, 41:])


def test_saving_asks_before_it_overwrites(start, tmp_path):
    old = tmp_path / "out.png"
    old.write_text("precious")
    app = start(*SMALL, "--filter", "original")
    app.settle()
    app.key("Ctrl+s")
    app.answer_dialog("out")
    app.shows("already exists")
    assert old.read_text() == "precious"
    app.click("dialog-replace")
    app.shows("Saved")
    assert (np.asarray(Image.open(old).convert("RGB")) == expected.gradient(76, 62)).all()


def test_a_scene_saves_opens_and_copies_as_a_command(start, run):
    expected.noise_file("it's.png", 40, 30)
    app = start("it's.png", "--sigma", 2, "--grid", "on", "--pixel", "3,4")
    shown = app.settle()["shown"].split(".png")[1]
    app.key("Ctrl+c")
    command = app.shows("Copied: ")["text"].split("Copied: ")[1].splitlines()[0]
    assert "(3,4)" in run("trace", *shlex.split(command)[1:]).stdout
    app.key("Ctrl+Shift+s")
    app.answer_dialog("s")
    app.shows("Saved")
    app.key("4")
    app.key("g")
    app.key("Ctrl+o")
    app.answer_dialog("s.json")
    status = app.settle(lambda status: status["shown"].endswith(shown))
    assert (status["scene"]["grid"], status["scene"]["pixel"]) == ("on", "3,4")


def test_a_against_itself_and_then_against_a_change(start):
    app = start(*SMALL, "--filter", "grayscale")
    app.key("a")
    app.key("x")
    assert "no measurable difference" in app.settle()["text"]
    app.shows("the largest difference is 0")
    app.choose("filters", "original")
    rgb = expected.gradient(76, 62)
    largest = np.abs(rgb - np.floor(expected.luminance(rgb) + 0.5)[..., None]).max()
    app.shows(f"The largest difference is {largest:.0f} of 255")
    app.shows("A is pixel.cu, B is copy.cu")


@pytest.mark.parametrize("how", ["pause", "minimise"])
def test_an_idle_window_draws_nothing(start, how):
    app = start("--size", "640x480", "--engine", "cpu")
    app.settle()
    app.key("Space") if how == "pause" else app.window.unmap()
    app.server.sync()
    time.sleep(2)
    frame, used = app.status()["frame"], app.cpu_seconds()
    time.sleep(1)
    assert app.status()["frame"] == frame and app.cpu_seconds() - used < 0.03


@pytest.mark.parametrize("failure, words", [("out-of-memory", "too little free memory"),
                                            ("fatal", "CUDA failed"),
                                            ("registration", "host-copy")])
def test_the_window_goes_on_after_a_gpu_failure(start, has_gpu, failure, words):
    app = start(*SMALL, "--filter", "grayscale", env={"WARPGLASS_INJECT": failure})
    stays_on_gpu = has_gpu and failure == "registration"
    app.settle(lambda status: status["route"] == ("host-copy" if stays_on_gpu else "CPU to OpenGL"))
    app.click("block:4x3")
    expected.assert_close(picture(app, "pixel 4x3"), expected.luminance(expected.gradient(76, 62)))
    assert app.errors().count(words) == 1


def test_both_routes_give_the_same_pixels(start, gpu):
    app = start(*SMALL, "--variant", "tuned")
    first = picture(app, "tuned")
    app.click("advanced")
    app.choose("route", "host-copy")
    app.settle(lambda status: status["route"] == "host-copy")
    assert (picture(app, "tuned") == first).all() and first.any()


def test_a_slow_launch_asks_first(start, gpu):
    app = start("--size", "7680x4320", "--variant", "naive", "--sigma", 8, "--block", "1x1")
    assert "shown" not in app.shows("This launch would take about")
    app.click("block:16x16")
    app.wait(lambda status: "shown" in status or "allow-slow" in status["controls"])


def test_settings_persist_and_frames_save_under_xdg(start, tmp_path):
    app = start(*SMALL)
    app.key("n")
    app.key("Ctrl+=")
    app.key("F12")
    app.shows("Saved")
    assert app.quit() == 0
    written = sorted(str(path.parent.relative_to(tmp_path)) for path in tmp_path.rglob("*.*")
                     if path.is_file() and path.parent != tmp_path)
    assert written == ["home/.config/warpglass", "home/.local/share/warpglass/frames"]
    again = start(*SMALL)
    assert again.settle()["scale"] == pytest.approx(1.1)
    assert again.screenshot()[1, 1].min() > 240


def test_nothing_scrolls_at_720_lines_and_help_lists_the_keys(start):
    app = start()
    app.resize(1280, 720)
    app.click("welcome-explore")
    assert app.settle()["scrolling"] == []
    assert "Ctrl+S\nSave the result" in app.key("F1")["text"]


def test_screenshot_saves_the_first_result_and_exits(run, screen):
    run(*SMALL, "--filter", "circles", "--screenshot", "shot.png", env={"DISPLAY": screen})
    shot = np.asarray(Image.open("shot.png").convert("RGB"))
    assert shot[shot.shape[0] // 2, shot.shape[1] * 3 // 5, 0] == 255
    assert json.loads(run("info", "--json", env={"DISPLAY": screen}).stdout)["gl_renderer"]
    run("missing.png", "--screenshot", "shot.png", code=1, env={"DISPLAY": screen})
