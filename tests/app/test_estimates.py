"""Estimates and limits: the commands, and what the window says with and without a GPU."""

import json
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
GRAY_4K = ("--filter", "grayscale", "--variant", "pixel", "--size", "3840x2160")


@pytest.fixture
def no_gpu(has_gpu):
    if has_gpu:
        pytest.skip("a GPU is at hand")


def estimate(run, *args):
    return json.loads(run("estimate", *args, "--json").stdout)


def test_small_blocks_take_as_long_as_starting_them(run):
    report = estimate(run, *GRAY_4K, "--block", "8x4", "--card", "H200")
    [result] = report["results"]
    assert (report["card"], result["block"], result["bound"]) == ("H200", "8x4", "block-starts")
    assert result["limits_ms"]["block-starts"] == pytest.approx(259_200 * 0.6e-6, rel=0.02)
    assert result["reason"] == "Limited by starting 259,200 blocks; use more threads per block"


def test_a_card_file_stands_for_its_card_and_a_bad_one_is_named(run):
    card = json.loads((ROOT / "assets/cards/h100.json").read_text())
    card["name"] = "Ours"
    card["rates"]["block_start_ns"] = 6
    Path("ours.json").write_text(json.dumps(card))
    report = estimate(run, *GRAY_4K, "--block", "8x4", "--card", "ours.json")
    assert report["card"] == "Ours"
    assert report["results"][0]["time_ms"] == pytest.approx(259_200 * 6e-6, rel=0.01)
    del card["rates"]["launch_us"]
    Path("ours.json").write_text(json.dumps(card))
    assert '"launch_us" is missing' in run("estimate", "--card", "ours.json", code=1).stderr
    assert "h200" in run("estimate", "--card", "voodoo", code=2).stderr
    assert "published figures" in run("estimate", *GRAY_4K, "--card", "t4").stdout


def test_a_sweep_has_a_row_for_each_variant(run):
    results = estimate(run, "--filter", "transpose", "--sweep", "variants")["results"]
    times = {row["variant"]: row["time_ms"] for row in results}
    assert times["naive"] > times["tiled"] > times["padded"]


def test_calibrate_needs_a_gpu(run, no_gpu):
    assert "needs a GPU" in run("calibrate", code=1).stderr


def test_calibrate_saves_a_file_that_estimates_near_the_measured_time(run, gpu):
    run("calibrate", "-o", "ours.json")
    [measured] = json.loads(run("bench", *GRAY_4K, "--cpu", "off", "--json").stdout)["results"]
    report = estimate(run, *GRAY_4K, "--card", "ours.json")
    assert report["card_rates"] == "measured"
    assert report["results"][0]["time_ms"] == pytest.approx(measured["median_ms"], rel=0.4)


def test_with_no_gpu_the_block_and_the_card_change_the_time(start, no_gpu):
    app = start(*GRAY_4K, "--timing", "full")

    def time_us(test):
        text = app.settle(lambda status: test in status["text"])["text"]
        assert "Not measured: estimated for" in text
        return float(re.search(r"≈ ([\d.]+) µs", text)[1])

    square = time_us("H100")
    app.click("block:1x256")
    assert time_us("uncoalesced") > 4 * square
    app.click("block:16x16")
    app.choose("card", "T4")
    assert time_us("T4, from published figures") > 4 * square


def test_with_no_gpu_two_blocks_are_judged_by_the_estimate(start, no_gpu):
    setup = {"filter": "grayscale", "variant": "pixel", "size": "3000x2000"}
    step = {"text": "{verdict}.", "scene": {**setup, "block": "1x256",
                                            "a": {**setup, "block": "256x1"}}}
    Path("tall.json").write_text(json.dumps({"card": "h200", "steps": [step]}))
    text = start("tall.json").settle()["text"]
    verdict = re.search(r"about ([\d.]+)x slower than A, as estimated for the H200", text)
    assert float(verdict[1]) > 4


def test_with_a_gpu_the_estimate_stands_beside_the_time(start, gpu):
    text = start(*GRAY_4K, "--block", "8x4", "--panel", "limits").settle()["text"]
    assert "Measured" in text and "Limited by starting 259,200 blocks" in text


def test_a_limit_leads_to_its_line(start):
    app = start("--filter", "transpose", "--variant", "tiled", "--size", "1000x1000")
    app.key("y")
    app.shows("Limited by bank conflicts")
    scene = app.click("limit-line:26")["scene"]
    assert (scene["panel"], scene["lines"]) == ("source", "26,26")


def test_occupancy_takes_other_registers(start):
    app = start(*GRAY_4K, "--card", "h100", "--panel", "occupancy")
    app.settle()
    app.type_into("what-if-registers", "128")
    app.shows("2 blocks per SM, limited by registers")
    assert "What if" not in app.click("what-if-reset")["text"]


def test_a_panel_opens_by_either_of_its_names(start):
    assert start("--size", "8x8", "--panel", "variants").settle()["scene"]["panel"] == "race"


def test_a_card_gets_no_estimate_for_a_kernel_that_it_cannot_run(run):
    Path("sum.cu").write_text("""__global__ void sum(const int* in, int* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int total = __reduce_add_sync(0xffffffff, i < n ? in[i] : 0);
  if (i < n) out[i] = total;
}
""")
    assert estimate(run, "sum.cu", "--card", "a100")["results"][0]["time_ms"] > 0
    for what in (["sum.cu"], ["--filter", "log", "--variant", "tensor"]):
        assert "compute capability" in run("estimate", *what, "--card", "t4", code=1).stderr
