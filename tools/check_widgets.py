"""Click through the widgets in JupyterLab, in a real browser, and check what they saved.

    python tools/check_widgets.py [--screenshots FOLDER] [--only NAME]

The browser is the Chromium or Chrome on PATH, or the program that COMPSIM_BROWSER names. JupyterLab listens on loopback
only, behind a token, and keeps its settings in a temporary folder.
"""

import argparse
import json
import os
import re
import secrets
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import nbformat
import numpy as np
from numpy.testing import assert_allclose, assert_equal
from playwright.sync_api import Locator, Page, expect, sync_playwright

from compsim.align.lattice import load_places, save_places
from compsim.calib.boards import Board, board_picture, find_corners
from compsim.calib.photos import read_photo, write_photo
from compsim.calib.tables import read_points
from compsim.core.geometry import transform
from compsim.data.episode import Episode, Place, episode_path, load_episode, save_episode
from compsim.rigs.stand_in import StandInRig
from compsim.sim.twin import load_twin, save_twin
from compsim.tasks.primitives import ready_state
from compsim.tasks.registry import get_task
from compsim.tasks.task_file import load_task, save_task

BOARD, BOARD_CENTRE = Board(size=(9, 6), square=0.025), (0, -0.15, 0.74)
DECK = Place(0.05, -0.2, np.radians(30))
PATIENCE_S = 120  # for a busy machine; a step usually takes well under a second
CELLS = [
    f"""
from compsim.calib.boards import Board
from compsim.calib.photos import read_photo
from compsim.sim.twin import load_twin
from compsim.widgets.alignment import AlignmentWidget
from compsim.widgets.calibration import CalibrationWidget

twin, board = load_twin("twin.yaml"), Board(size={BOARD.size}, square={BOARD.square})
CalibrationWidget(
    board, twin.camera.intrinsics, "calibrated", {BOARD_CENTRE}, capture=lambda: read_photo("desk.png")
).add_class("calibration")
""",
    'AlignmentWidget(twin, read_photo("desk.png"), "aligned").add_class("alignment")',
    """
from compsim.widgets.findings import FindingsWidget

FindingsWidget("run", go_on=lambda: print("Going on with", *load_twin("run/alignment/twin.yaml").objects)).add_class(
    "findings"
)
""",
    """
import itertools

from compsim.rigs.recording import record
from compsim.rigs.stand_in import StandInRig
from compsim.tasks.primitives import ready_state
from compsim.tasks.registry import get_task
from compsim.widgets.operator import OperatorPanel

rig, task = StandInRig(), get_task("move_card_away")
rig.teleoperate = lambda task: itertools.repeat(ready_state(2))  # as on real arms, only Done ends a take
OperatorPanel(record, rig, task, "takes", episodes=1, twin=twin).add_class("recording")
""",
    """
from dataclasses import replace

from compsim.core.config import PolicySettings
from compsim.models.policy import DiffusionPolicy
from compsim.real_eval import compare

policies = {
    name: DiffusionPolicy(PolicySettings(), 2, (32, 24), 10).save(f"policy_{index}")
    for index, name in enumerate(["<b>alpha", "beta"])
}
brief = replace(task, seconds=0.5)
OperatorPanel(compare, policies, StandInRig(), brief, "trials", 1, ["ood"], twin=twin).add_class("trials")
""",
]


def find_browser() -> str:
    named = os.environ.get("COMPSIM_BROWSER")
    for name in [named] if named else ["chromium", "chromium-browser", "google-chrome", "chrome"]:
        if path := shutil.which(name):
            return path
    cause = (
        f"COMPSIM_BROWSER is {named!r}, which is not a program" if named else "There is no Chromium on PATH"
    )
    sys.exit(
        f"{cause}. Install one (apt-get install chromium), or set COMPSIM_BROWSER to Chrome's or Chromium's path."
    )


def prepare_run(folder: Path, rig: StandInRig) -> None:
    """Leave findings for two demonstrations, with the deck 5 cm from where it is."""
    task, states = get_task("move_card_away"), np.tile(ready_state(2), (3, 1))
    save_twin(folder / "alignment" / "twin.yaml", task.furnish(rig.drawing.replace(camera=rig.truth.camera)))
    save_task(folder / "task" / "task.yaml", task)
    still = Episode(states, states, 10, "stand-in", np.array([rig.photo()] * len(states)))
    for index in range(2):
        path = save_episode(episode_path(folder / "demonstrations", index), still)
        save_places(folder / "places" / f"{path.stem}.yaml", {"card_blue": DECK._replace(x=0)})


def prepare(folder: Path, rig: StandInRig) -> None:
    """Leave two photos, a twin with the rig's camera, a run's findings and the notebook in `folder`."""
    rig.lay_sheet(*board_picture(BOARD), transform(BOARD_CENTRE))
    write_photo(folder / "board.png", rig.photo())
    rig.reset({"card_blue": DECK})
    write_photo(folder / "desk.png", rig.photo())
    save_twin(folder / "twin.yaml", rig.drawing.replace(camera=rig.truth.camera))
    prepare_run(folder / "run", rig)
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell.strip()) for cell in CELLS])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3", "language": "python"}
    nbformat.write(notebook, folder / "widgets.ipynb")


@contextmanager
def jupyterlab(folder: Path) -> Iterator[str]:
    """Serve `folder`, and give the notebook's address."""
    token, home, log = secrets.token_hex(16), folder / ".jupyter", folder / "server.log"
    private = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    options = [
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        "--port=0",
        "--LabApp.expose_app_in_browser=True",
        "--LabApp.news_url=None",
        "--LabApp.extension_manager=readonly",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    environment = {**os.environ, **dict.fromkeys(private, str(home)), "JUPYTER_TOKEN": token}
    with log.open("w") as output:
        server = subprocess.Popen(
            [sys.executable, "-m", "jupyterlab", *options],
            cwd=folder,
            env=environment,
            stdout=output,
            stderr=output,
        )
    try:
        deadline = time.monotonic() + PATIENCE_S
        while not list(home.glob("jpserver-*-open.html")):  # written after the file that has the port
            if server.poll() is not None or time.monotonic() > deadline:
                sys.exit(f"JupyterLab did not start:\n{log.read_text()}")
            time.sleep(0.2)
        port = json.loads(next(home.glob("jpserver-*.json")).read_text())["port"]
        yield f"http://127.0.0.1:{port}/lab/tree/widgets.ipynb?token={token}"
    finally:
        server.terminate()
        try:
            server.wait(20)
        except subprocess.TimeoutExpired:
            server.kill()


def run_notebook(page: Page, address: str) -> None:
    page.goto(address)
    page.wait_for_function(
        "window.jupyterapp?.shell.currentWidget?.sessionContext?.kernelDisplayStatus === 'idle'"
    )
    page.evaluate("window.jupyterapp.commands.execute('notebook:run-all-cells')")
    failure = page.locator('[data-mime-type="application/vnd.jupyter.stderr"]', has_text="Traceback")
    page.locator(".trials button").or_(failure).first.wait_for()
    if failure.count():
        sys.exit(f"The notebook failed:\n{failure.first.inner_text()}")


def press(widget: Locator, label: str) -> None:
    widget.get_by_role("button", name=label).click()


def enter(widget: Locator, label: str, text: str) -> None:
    widget.get_by_label(label).fill(text)
    widget.get_by_label(label).press("Tab")


def click_pixel(widget: Locator, pixel: np.ndarray) -> None:
    """Click a pixel of the 640 × 480 photo, at whatever size the browser shows it."""
    picture = widget.locator("img.compsim-picture")
    expect(picture).to_have_js_property("naturalWidth", 640)
    x, y = (pixel + 0.5) * picture.bounding_box()["width"] / 640
    picture.click(position={"x": x, "y": y})


def check_calibration(widget: Locator, folder: Path, rig: StandInRig) -> None:
    corners = find_corners(read_photo(folder / "board.png"), BOARD).pixels
    press(widget, "Capture")
    expect(widget).to_contain_text("was found in the captured photo")  # it shows no board
    expect(widget.get_by_role("button", name="Save")).to_be_disabled()
    with widget.page.expect_file_chooser() as chooser:
        press(widget, "Upload")
    chooser.value.set_files(folder / "board.png")
    expect(widget).to_contain_text("54 corners")
    click_pixel(widget, corners[4])
    expect(widget).to_contain_text("53 corners")
    press(widget, "Restore corners")
    expect(widget).to_contain_text("54 corners")
    for corner, left in [(8, 53), (20, 52), (45, 51), (20, 52)]:
        click_pixel(widget, corners[corner])
        expect(widget).to_contain_text(f"{left} corners")
    for forward in (r"-0\.\d", r"0\.\d"):  # the camera swings round to the far side, and back
        press(widget, "Turn 180°")
        expect(widget).to_contain_text(re.compile(rf"looks along \(\S+, {forward}"))
    enter(widget, "x (m)", "0.1")
    press(widget, "Save")
    expect(widget).to_contain_text("Saved twin.yaml")

    saved = folder / "calibrated"
    points = read_points(saved / "pts2d.txt", saved / "pts3d.txt")
    assert_allclose(points.pixels, np.delete(corners, [8, 45], axis=0), atol=0.01)
    moved = load_twin(saved / "twin.yaml").camera.camera_to_world - rig.truth.camera.camera_to_world
    assert_allclose(moved[:3, 3], (0.1, 0, 0), atol=0.005)


def check_alignment(widget: Locator, folder: Path, rig: StandInRig) -> None:
    photo, camera, true = read_photo(folder / "desk.png"), rig.truth.camera, rig.true_scene["card_blue"]
    beside_label = transform((*true[:2], 0.76), (0, 0, true.yaw)) @ (0, 0.023, 0, 1)
    spots = {"Desk": (-0.1, -0.05, 0.74), "Wall": (0, 0.35, 0.77), "Object": beside_label[:3]}

    # While the kernel is busy the browser merges a control's changes, so each step waits for its answer.
    widget.get_by_role("tab", name="Sizes").click()
    expect(widget).to_contain_text("calipers")
    widget.get_by_placeholder("A new object's name").fill("deck")
    press(widget, "Add")
    expect(widget.get_by_label("Object")).to_have_value("deck")
    enter(widget, "Along x (mm)", "0.046")
    expect(widget).to_contain_text("Type millimetres")
    for label, text, sides in [
        ("Along x (mm)", "46", "46 × 50 × 50"),
        ("Along y (mm)", "68.5", "46 × 68.5 × 50"),
        ("Height (mm)", "20", "46 × 68.5 × 20"),
    ]:
        enter(widget, label, text)
        expect(widget).to_contain_text(f"deck now measures {sides} mm")

    widget.get_by_role("tab", name="Colours").click()
    for target, point in spots.items():
        press(widget, target)
        expect(widget).to_contain_text(f"Click the {target.lower()}")
        click_pixel(widget, camera.project(point).round())
        expect(widget).to_contain_text(f"The {target.lower()} is now")

    widget.get_by_role("tab", name="Places").click()
    expect(widget).to_contain_text("nearest node")
    click_pixel(widget, camera.project((*true[:2], 0.75)))
    expect(widget).to_contain_text("deck is at x 5.0 cm, y -20.0 cm, yaw 0°")
    widget.get_by_label("Yaw").select_option(label="30°")
    expect(widget).to_contain_text("yaw 30°")
    press(widget, "Save")
    expect(widget).to_contain_text("Saved twin.yaml")

    twin = load_twin(folder / "aligned" / "twin.yaml")
    assert_equal(twin.objects["deck"].size, (0.046, 0.0685, 0.02))
    assert_allclose(load_places(folder / "aligned" / "places.yaml")["deck"], DECK, atol=1e-5)
    for thing, point in zip((twin.table, twin.wall, twin.objects["deck"]), spots.values(), strict=True):
        x, y = camera.project(point).round().astype(int)
        near = [photo[y + j - 4 : y + j + 5, x + i - 4 : x + i + 5] for i in (-1, 0, 1) for j in (-1, 0, 1)]
        medians = np.median(near, axis=(1, 2))  # a click may land one pixel off
        assert_equal(medians[np.abs(medians - thing.color).sum(1).argmin()], thing.color)

    press(widget, "Find in photo")
    expect(widget).not_to_contain_text("Saved")
    press(widget, "Save")
    expect(widget).to_contain_text("Saved twin.yaml")
    assert_allclose(load_places(folder / "aligned" / "places.yaml")["deck"][:2], true[:2], atol=0.002)

    # With the slider at its left end, the browser shows the photo and nothing of the twin.
    widget.get_by_role("tab", name="Colours").click()
    widget.get_by_role("slider").first.press("Home")
    widget.page.wait_for_function(
        """([img, x, y, wanted]) => {
            if (!img.complete || !img.naturalWidth) return false;
            const canvas = new OffscreenCanvas(640, 480).getContext("2d");
            canvas.drawImage(img, 0, 0);
            return wanted.every((value, i) => value === canvas.getImageData(x, y, 1, 1).data[i]);
        }""",
        arg=[widget.locator("img").element_handle(), 620, 250, photo[250, 620].tolist()],  # on a dark gripper
    )


def check_findings(widget: Locator, folder: Path, rig: StandInRig) -> None:
    def use(tool: str, hint: str) -> None:
        widget.get_by_role("button", name=tool, exact=True).click()
        expect(widget).to_contain_text(hint)

    def click(point: tuple[float, float, float], answer: str) -> None:
        click_pixel(widget, rig.truth.camera.project(point).round())
        expect(widget).to_contain_text(answer)

    run, true = folder / "run", rig.true_scene["card_blue"]
    untouched = (run / "places" / "episode_000000.yaml").stat().st_mtime_ns
    widget.get_by_label("Demonstration").select_option(label="episode_000001")
    use("Region", "one corner")
    click((-0.1, -0.28, 0.74), "opposite corner")
    click((0.15, -0.05, 0.74), "The region of card_blue")
    use("Move", "middle of the chosen object")
    click((*true[:2], 0.75), "middle of the chosen object")
    expect(widget).not_to_contain_text("starts at x 0.0 cm")

    use("Add", "Type a name")
    for name, x in ("dish", -0.1), ("crumb", 0.1):
        widget.get_by_placeholder("A new object's name").fill(name)
        click((x, 0.1, 0.76), f"Added {name}")
    use("Remove", "object to remove")
    click((0.1, 0.1, 0.76), "Removed crumb")
    use("Choose", "to choose it")
    click((-0.1, 0.1, 0.76), "dish measures 40 × 40 × 40 mm")
    widget.get_by_label("Shape").select_option(label="bowl")
    expect(widget.get_by_label("Width (mm)")).to_be_disabled()
    enter(widget, "Height (mm)", "30")
    expect(widget).to_contain_text("40 × 40 × 30 mm")
    use("Resize", "corner or the rim")
    click((-0.04, 0.1, 0.77), "corner or the rim")
    expect(widget).not_to_contain_text("40 × 40 × 30 mm")
    widget.get_by_label("Fixed in place").check()
    expect(widget).to_contain_text("is fixed at")
    press(widget, "Go on")
    expect(widget).to_contain_text("Going on with card_blue card_red dish")
    expect(widget).to_contain_text("Went on")

    dish = load_twin(run / "alignment" / "twin.yaml").objects["dish"]
    assert dish.shape == "bowl" and dish.fixed
    assert_allclose([*dish.size, *dish.fixed], (0.12, 0.12, 0.03, -0.1, 0.1, 0), atol=0.008)
    assert_allclose(
        load_places(run / "places" / "episode_000001.yaml")["card_blue"][:2], true[:2], atol=0.003
    )
    assert_allclose(
        load_task(run / "task" / "task.yaml").roles[0].whole, [(-0.1, 0.15), (-0.28, -0.05)], atol=0.004
    )
    assert (run / "places" / "episode_000000.yaml").stat().st_mtime_ns == untouched


def check_recording(widget: Locator, folder: Path, rig: StandInRig) -> None:
    press(widget, "Begin")
    for choice in ("Redo", "Keep"):
        expect(widget).to_contain_text("Demonstration 1 of 1")
        expect(widget.locator("img")).to_have_js_property("naturalWidth", 640)
        press(widget, "Start")
        press(widget, "Done")
        expect(widget).to_contain_text("0 dropped")
        assert not list(folder.glob("takes/*.hdf5"))
        press(widget, choice)
    expect(widget).to_contain_text("Finished")
    episode = load_episode(folder / "takes" / "episode_000000.hdf5")
    assert episode.size == (320, 240) and len(episode) < 1000  # left alone, it would have run on past that


def check_trials(widget: Locator, folder: Path, rig: StandInRig) -> None:
    for label in ("Begin", "Start", "Success", "Break", "Resume"):
        press(widget, label)
        expect(widget).not_to_contain_text(re.compile("alpha|beta"))
    expect(widget).to_contain_text("Trial 2 of 2")
    press(widget, "Start")
    press(widget, "Failure")
    expect(widget.get_by_role("cell", name="<b>alpha").first).to_be_visible()
    rates = json.loads((folder / "trials" / "comparison.json").read_text())["rates"]
    assert sorted(splits["ood"]["successes"] for splits in rates.values()) == [0, 1]


CHECKS = {
    "calibration": check_calibration,
    "alignment": check_alignment,
    "findings": check_findings,
    "recording": check_recording,
    "trials": check_trials,
}


def main() -> None:
    parser = argparse.ArgumentParser(description="Click through the widgets in a real browser.")
    parser.add_argument("--screenshots", type=Path, help="Keep a picture of each widget in this folder.")
    parser.add_argument("--only", choices=list(CHECKS), help="Check one widget.")
    options = parser.parse_args()
    screenshots, program, rig = options.screenshots, find_browser(), StandInRig(0)
    expect.set_options(timeout=PATIENCE_S * 1000)
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        prepare(folder := Path(scratch), rig)
        with jupyterlab(folder) as address:
            browser = playwright.chromium.launch(
                executable_path=program, args=["--disable-gpu", "--disable-quic"]
            )
            page = browser.new_page(viewport={"width": 1200, "height": 5400})
            page.set_default_timeout(PATIENCE_S * 1000)
            run_notebook(page, address)
            for name in [options.only] if options.only else CHECKS:
                try:
                    CHECKS[name](widget := page.locator(f".{name}"), folder, rig)
                finally:
                    if screenshots:
                        widget.screenshot(path=screenshots / f"{name}.png")
                print(f"The {name} widget passed.")
            browser.close()


if __name__ == "__main__":
    main()
