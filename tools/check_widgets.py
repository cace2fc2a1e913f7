"""Click through the widgets in JupyterLab, in a real browser, and check what they saved.

    python tools/check_widgets.py [--screenshots FOLDER] [--only NAME]...

Each widget that saves is saved, opened again by running its cell, and saved again. Each must fit a window 800 pixels wide.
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
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import nbformat
import numpy as np
from numpy.testing import assert_allclose, assert_equal
from playwright.sync_api import Locator, Page, expect, sync_playwright

from compsim.align.lattice import load_places, save_places
from compsim.audit.faults import FAULTS
from compsim.audit.folder import audit
from compsim.calib.boards import Board, board_picture, find_corners
from compsim.calib.photos import read_photo, write_photo
from compsim.calib.tables import read_points
from compsim.core.geometry import transform
from compsim.data.episode import Episode, Place, episode_path, load_episode, object_mask, save_episode
from compsim.data.pairs import Pair, save_pairs
from compsim.outline.clicks import read_clicks
from compsim.outline.examples import filmed_sweep, simulate_clicks
from compsim.rigs.stand_in import StandInRig
from compsim.sim.camera import Camera, Intrinsics
from compsim.sim.film import act_out, film
from compsim.sim.twin import load_twin, save_twin
from compsim.tasks.primitives import ready_state
from compsim.tasks.registry import get_task
from compsim.tasks.task_file import load_task, save_task
from compsim.testing.drawn_pairs import toy_desk, toy_episode
from compsim.testing.wrist_pairs import hover_twin

BOARD, BOARD_CENTRE = Board(size=(9, 6), square=0.025), (0, -0.15, 0.74)
DECK = Place(0.05, -0.2, np.radians(30))
PATIENCE_S = 120  # for a busy machine; a step usually takes well under a second
WIDTHS, HEIGHT = (800, 1366), 2400  # of the window, with JupyterLab's file browser open in it
OWN_LENS = Intrinsics(width=640, height=480, fx=560, fy=560, cx=322, cy=236)
OWN_CAMERA = Camera.looking(OWN_LENS, position=(0.04, -0.5, 1.28), forward=(-0.04, 0.42, -0.54))
CELLS = {
    "imports": f"""
from compsim.calib.boards import Board
from compsim.calib.photos import read_photo
from compsim.rigs.stand_in import StandInRig
from compsim.sim.twin import load_twin
from compsim.tasks.registry import get_task
from compsim.widgets.alignment import AlignmentWidget
from compsim.widgets.operator import OperatorPanel

twin, board = load_twin("twin.yaml"), Board(size={BOARD.size}, square={BOARD.square})
rig, task = StandInRig(), get_task("move_card_away")
""",
    "calibration": f"""
from compsim.widgets.calibration import CalibrationWidget

photos = iter(["desk.png", "board.png"])
CalibrationWidget(
    board, twin.camera.intrinsics, "by_hand", {BOARD_CENTRE}, capture=lambda: read_photo(next(photos))
).add_class("calibration")
""",
    "colouring": 'AlignmentWidget(twin, read_photo("desk.png"), "by_hand").add_class("colouring")',
    "alignment": 'AlignmentWidget(twin, read_photo("desk.png"), "aligned").add_class("alignment")',
    "gripper": """
from compsim.widgets.gripper import GripperWidget

GripperWidget("sweep.hdf5", "clicked", load_twin("sweep.yaml").camera.intrinsics).add_class("gripper")
""",
    "findings": """
from compsim.widgets.findings import FindingsWidget

FindingsWidget("run", go_on=lambda: print("Going on with", *load_twin("run/alignment/twin.yaml").objects)).add_class(
    "findings"
)
""",
    "pairs": """
from compsim.data.pairs import load_pairs
from compsim.widgets.pairs import PairsWidget

PairsWidget(load_pairs("pairs")).add_class("pairs")
""",
    "review": """
from compsim.widgets.review import ReviewWidget

ReviewWidget("converted", "simulated").add_class("review")
""",
    "cameras": """
from ipywidgets import VBox

from compsim.data.pairs import load_pairs
from compsim.widgets.findings import FindingsWidget
from compsim.widgets.pairs import PairsWidget

VBox([FindingsWidget("several"), PairsWidget(load_pairs("several/pairs"))]).add_class("cameras")
""",
    "recording": """
import itertools

from compsim.rigs.recording import record
from compsim.tasks.primitives import ready_state

rig.teleoperate = lambda task: itertools.repeat(ready_state(2))  # as on real arms, only Done ends a take
OperatorPanel(record, rig, task, "takes", episodes=2, twin=twin).add_class("recording")
""",
    "policies": """
from compsim.core.config import PolicySettings
from compsim.models.policy import DiffusionPolicy

policies = {
    name: DiffusionPolicy(PolicySettings(), 2, (32, 24), 10).save(f"policy_{index}")
    for index, name in enumerate(["<b>alpha", "beta"])
}
""",
    "trials": """
from dataclasses import replace

from compsim.real_eval import compare

OperatorPanel(compare, policies, rig, replace(task, seconds=0.5), "trials", 1, ["ood"], twin=twin).add_class("trials")
""",
    "endless": """
OperatorPanel(compare, policies, rig, replace(task, seconds=600), "endless", 1, ["ood"], twin=twin).add_class("endless")
""",
    "other": "print('Another cell')",
}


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


def prepare_own_photo(folder: Path) -> None:
    """Leave the board as another camera sees it, drawn without the simulator, and that camera's file."""
    picture, (width, height) = board_picture(BOARD, 12)
    signs = np.array([(-1, 1, 0), (1, 1, 0), (1, -1, 0), (-1, -1, 0)])
    seen = OWN_CAMERA.resized((2560, 1920)).project(BOARD_CENTRE + signs * (width, height, 0) / 2)
    printed = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * picture.shape[1::-1] - 0.5
    warp = cv2.getPerspectiveTransform(np.float32(printed), np.float32(seen))
    fine = cv2.warpPerspective(picture, warp, (2560, 1920), borderValue=(170, 150, 120))
    write_photo(folder / "own.png", cv2.resize(fine, OWN_LENS.size, interpolation=cv2.INTER_AREA))
    file = cv2.FileStorage(str(folder / "own_lens.yml"), cv2.FILE_STORAGE_WRITE)
    file.write("camera_matrix", OWN_LENS.matrix)
    file.write("distortion_coefficients", np.zeros(5))
    file.release()


def prepare(folder: Path, rig: StandInRig) -> None:
    """Leave the photos, a twin with the rig's camera, a run's findings and the notebook in `folder`."""
    rig.lay_sheet(*board_picture(BOARD), transform(BOARD_CENTRE))
    write_photo(folder / "board.png", rig.photo())
    rig.reset({"card_blue": DECK})
    write_photo(folder / "desk.png", rig.photo())
    save_twin(folder / "twin.yaml", rig.drawing.replace(camera=rig.truth.camera))
    prepare_run(folder / "run", rig)
    prepare_own_photo(folder)
    cells = [nbformat.v4.new_code_cell(cell.strip()) for cell in CELLS.values()]
    notebook = nbformat.v4.new_notebook(cells=cells)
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


CUT_OFF = """(widget) => {
    const edge = widget.getBoundingClientRect().right + 1;
    const parts = widget.querySelectorAll(".jupyter-widgets, button, label, input, select, img, td, p, li");
    return [...parts]
        .filter((part) => part.offsetWidth && !part.closest(".noUi-target, .slider-container"))
        .filter((part) => part.getBoundingClientRect().right > edge
            || (part.matches("button, label, .widget-box") && part.scrollWidth > part.clientWidth + 1))
        .map((part) => `${part.className}: ${part.textContent.slice(0, 40)}`);
}"""


@dataclass(frozen=True)
class Notebook:
    """The open notebook, and what its checks need."""

    page: Page
    folder: Path
    rig: StandInRig
    screenshots: Path | None

    def wait_until_idle(self) -> None:
        self.page.wait_for_function(
            "window.jupyterapp?.shell.currentWidget?.sessionContext?.kernelDisplayStatus === 'idle'"
        )

    def run(self, name: str) -> Locator:
        """Run a cell, for the first time or again, and give the widget that it shows."""
        self.page.evaluate(
            """async (index) => {
                jupyterapp.shell.currentWidget.content.activeCellIndex = index;
                await jupyterapp.commands.execute("notebook:run-cell");
            }""",
            list(CELLS).index(name),
        )
        failure = self.page.locator('[data-mime-type="application/vnd.jupyter.stderr"]', has_text="Traceback")
        if failure.count():
            sys.exit(f"The cell {name!r} failed:\n{failure.first.inner_text()}")
        return self.page.locator(f".{name}")

    def restart(self) -> None:
        """Kill the kernel, and start a new one."""
        self.page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
        self.wait_until_idle()
        self.run("imports")

    def look(self, widget: Locator, name: str) -> None:
        """Check that nothing of a widget is cut off, in a narrow window and a wide one."""
        for width in WIDTHS:
            self.page.set_viewport_size({"width": width, "height": HEIGHT})
            self.page.wait_for_function(
                "(width) => Math.abs(jupyterapp.shell.currentWidget.node.getBoundingClientRect().right - width) < 60",
                arg=width,
            )
            widget.screenshot(path=self.screenshots and self.screenshots / f"{name}-{width}.png")
            cut_off = widget.evaluate(CUT_OFF)
            assert not cut_off, f"In {name}, at {width} pixels, these are cut off: {cut_off}"


def press(widget: Locator, label: str) -> None:
    widget.get_by_role("button", name=label).click()


def upload(widget: Locator, label: str, path: Path) -> None:
    with widget.page.expect_file_chooser() as chooser:
        press(widget, label)
    chooser.value.set_files(path)


def enter(widget: Locator, label: str, text: str) -> None:
    widget.get_by_label(label).fill(text)
    widget.get_by_label(label).press("Tab")


def click_pixel(widget: Locator, pixel: np.ndarray, width: int = 640) -> None:
    """Click a pixel of a picture that is `width` wide, at whatever size the browser shows it."""
    picture = widget.locator("img.compsim-picture")
    expect(picture).to_have_js_property("naturalWidth", width)
    x, y = (pixel + 0.5) * picture.bounding_box()["width"] / width
    picture.click(position={"x": x, "y": y})


def check_calibration(notebook: Notebook) -> None:
    widget, folder, rig = notebook.run("calibration"), notebook.folder, notebook.rig
    corners = find_corners(read_photo(folder / "board.png"), BOARD).pixels
    press(widget, "Capture")
    expect(widget).to_contain_text("was found in the captured photo")  # it shows no board
    expect(widget.get_by_role("button", name="Save")).to_be_disabled()
    press(widget, "Capture")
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
    enter(widget, "z (m)", "74.3")
    expect(widget.get_by_role("button", name="Save")).to_be_disabled()
    notebook.look(widget, "calibration-refused")
    enter(widget, "z (m)", "0.74")
    expect(widget).to_contain_text("52 corners")
    enter(widget, "x (m)", "0.1")
    press(widget, "Save")
    expect(widget).to_contain_text("Saved twin.yaml")

    saved = folder / "by_hand"
    points = read_points(saved / "pts2d.txt", saved / "pts3d.txt")
    assert_allclose(points.pixels, np.delete(corners, [8, 45], axis=0), atol=0.01)
    moved = load_twin(saved / "twin.yaml").camera.camera_to_world - rig.truth.camera.camera_to_world
    assert_allclose(moved[:3, 3], (0.1, 0, 0), atol=0.005)

    # The alignment widget shares the folder. Neither loses what the other saved.
    camera = load_twin(saved / "twin.yaml").camera
    colouring = notebook.run("colouring")
    click_pixel(colouring, np.array([320, 200]))
    expect(colouring).to_contain_text("The desk is now")
    press(colouring, "Save")
    expect(colouring).to_contain_text("Saved twin.yaml")
    painted = load_twin(saved / "twin.yaml")
    assert painted.camera == camera and painted.table.color != rig.drawing.table.color

    notebook.run("calibration")
    expect(widget).to_contain_text(re.compile("Opened the photo.*52 corners"))
    expect(widget.get_by_label("x (m)")).to_have_value("0.1")
    press(widget, "Save")
    expect(widget).to_contain_text("Saved twin.yaml")
    again = load_twin(saved / "twin.yaml")
    assert_allclose(again.camera.world_to_camera, camera.world_to_camera, atol=1e-6)
    assert again.replace(camera=camera) == painted
    check_own_photo(notebook, widget)


def check_own_photo(notebook: Notebook, widget: Locator) -> None:
    def save_the_right_camera() -> None:
        press(widget, "Save")
        expect(widget).to_contain_text("Saved twin.yaml")
        camera = load_twin(folder / "by_hand" / "twin.yaml").camera
        assert camera.intrinsics == OWN_LENS
        assert_allclose(camera.camera_to_world[:3, 3], OWN_CAMERA.camera_to_world[:3, 3], atol=0.004)

    folder = notebook.folder
    enter(widget, "x (m)", "0")
    upload(widget, "Photo", folder / "own.png")
    expect(widget).to_contain_text("Give the intrinsics")
    expect(widget.get_by_role("button", name="Save")).to_be_disabled()
    upload(widget, "Intrinsics", folder / "own_lens.yml")
    expect(widget).to_contain_text("54 corners")
    click_pixel(widget, find_corners(read_photo(folder / "own.png"), BOARD).pixels[4])
    expect(widget).to_contain_text("53 corners")
    upload(widget, "Photo", folder / "own.png")  # the same file again
    expect(widget).to_contain_text("54 corners")
    save_the_right_camera()

    notebook.run("calibration")
    expect(widget).to_contain_text("from own_lens.yml, has fx 560.0")
    save_the_right_camera()
    widget.get_by_placeholder("or type").fill("560, 560, 322, 236")
    widget.get_by_placeholder("or type").press("Enter")
    expect(widget).to_contain_text("from what was typed, has fx 560.0")
    save_the_right_camera()
    notebook.look(widget, "calibration")


def check_alignment(notebook: Notebook) -> None:
    widget, folder, rig = notebook.run("alignment"), notebook.folder, notebook.rig
    photo, camera, true = read_photo(folder / "desk.png"), rig.truth.camera, rig.true_scene["card_blue"]
    beside_label = transform((*true[:2], 0.76), (0, 0, true.yaw)) @ (0, 0.023, 0, 1)
    spots = {"Desk": (-0.1, -0.05, 0.74), "Wall": (0, 0.35, 0.77), "Object": beside_label[:3]}

    # While the kernel is busy the browser merges a control's changes, so each step waits for its answer.
    widget.get_by_role("tab", name="Sizes").click()
    expect(widget).to_contain_text("calipers")
    widget.get_by_placeholder("A new name").fill("deck")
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

    notebook.look(widget, "alignment-sizes")

    widget.get_by_role("tab", name="Colours").click()
    for target, point in spots.items():
        press(widget, target)
        expect(widget).to_contain_text(f"Click the {target.lower()}")
        click_pixel(widget, camera.project(point).round())
        expect(widget).to_contain_text(f"The {target.lower()} is now")
    notebook.look(widget, "alignment-colours")

    widget.get_by_role("tab", name="Places").click()
    expect(widget).to_contain_text("nearest node")
    click_pixel(widget, camera.project((*true[:2], 0.75)))
    expect(widget).to_contain_text("deck is at x 5.0 cm, y -20.0 cm, yaw 0°")
    widget.get_by_label("Yaw").select_option(label="30°")
    expect(widget).to_contain_text("yaw 30°")
    notebook.look(widget, "alignment-places")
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
    check_alignment_again(notebook)


def check_alignment_again(notebook: Notebook) -> None:
    saved = notebook.folder / "aligned"
    twin, places = load_twin(saved / "twin.yaml"), load_places(saved / "places.yaml")
    widget = notebook.run("alignment")
    expect(widget).to_contain_text(re.compile("This is what is saved.*deck is at"))
    widget.get_by_role("tab", name="Sizes").click()
    expect(widget).to_contain_text("calipers")
    for shape, sides in ("sphere", "46 × 46 × 46"), ("box", "46 × 68.5 × 20"):
        widget.get_by_label("Shape").select_option(label=shape)
        expect(widget).to_contain_text(f"deck now measures {sides} mm")
    for name, button, answer in ("cards", "Rename", "now called cards"), ("slip", "Add", "Added slip"):
        widget.get_by_placeholder("A new name").fill(name)
        press(widget, button)
        expect(widget).to_contain_text(answer)
    press(widget, "Delete")
    expect(widget).to_contain_text("Deleted slip")
    press(widget, "Save")
    expect(widget).to_contain_text("Saved twin.yaml")
    assert load_twin(saved / "twin.yaml") == twin.replace(objects={"cards": twin.objects["deck"]})
    assert load_places(saved / "places.yaml") == {"cards": places["deck"]}


def check_gripper(notebook: Notebook) -> None:
    path, truth = filmed_sweep(notebook.folder / "sweep.hdf5")
    save_twin(notebook.folder / "sweep.yaml", truth)
    wanted, saved = simulate_clicks(path, truth, arm=1), notebook.folder / "clicked"
    widget = notebook.run("gripper")
    for number in range(1, 13):
        expect(widget).to_contain_text(f"Picture {number} of 12")
        frame = int(re.search(r"frame (\d+)", widget.inner_text())[1])
        for click in (click for click in wanted if click.frame == frame):
            before = widget.locator("img").get_attribute("src")
            click_pixel(widget, 3 * np.array(click[2:]) + 1, 960)
            expect(widget.locator("img")).not_to_have_attribute("src", before)
        press(widget, "Next")
    press(widget, "Fit")
    expect(widget).to_contain_text("lies on an edge")
    press(widget, "Save")
    expect(widget).to_contain_text("Saved clicks.txt, twin.yaml")
    twin, clicks = load_twin(saved / "twin.yaml"), read_clicks(saved / "clicks.txt")
    assert_allclose(clicks, wanted, atol=0.6)
    assert_allclose(twin.camera.camera_to_world, truth.camera.camera_to_world, atol=0.005)

    notebook.run("gripper")
    expect(widget).to_contain_text(re.compile("6 clicked.*This is what is saved"))
    notebook.look(widget, "gripper")
    press(widget, "Previous")
    expect(widget).to_contain_text("Picture 12 of 12")
    click_pixel(widget, np.array([100, 100]), 960)
    expect(widget).to_contain_text("7 clicked")
    press(widget, "Save")
    expect(widget).to_contain_text("Saved clicks.txt")
    assert read_clicks(saved / "clicks.txt")[:-1] == clicks and load_twin(saved / "twin.yaml") == twin


def check_findings(notebook: Notebook) -> None:
    def use(tool: str, hint: str) -> None:
        widget.get_by_role("button", name=tool, exact=True).click()
        expect(widget).to_contain_text(hint)

    def click(point: tuple[float, float, float], answer: str) -> None:
        click_pixel(widget, rig.truth.camera.project(point).round())
        expect(widget).to_contain_text(answer)

    widget, rig = notebook.run("findings"), notebook.rig
    run, true = notebook.folder / "run", rig.true_scene["card_blue"]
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
        widget.get_by_placeholder("A new name").fill(name)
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

    twin = load_twin(run / "alignment" / "twin.yaml")
    notebook.run("findings")
    use("Rename", "that is to have it")
    widget.get_by_placeholder("A new name").fill("bowl")
    click((-0.1, 0.1, 0.76), "dish is now called bowl")
    notebook.look(widget, "findings")
    press(widget, "Save")
    expect(widget).to_contain_text("Saved changes to alignment/twin.yaml.")
    cards = {name: twin.objects[name] for name in ("card_blue", "card_red")}
    assert load_twin(run / "alignment" / "twin.yaml") == twin.replace(objects=cards | {"bowl": dish})


def check_pairs(notebook: Notebook) -> None:
    pair = Pair(
        notebook.folder / "pairs", "a.hdf5", {"arm_match": 0.8, "arm_shift_deg": 2.5}, "The arms are aside."
    )
    for path, episode in zip((pair.sim, pair.real), toy_episode(0, {"card": (40, 70, 190)}), strict=True):
        save_episode(path, episode)
    save_pairs(pair.folder, [pair])
    widget = notebook.run("pairs")
    expect(widget.get_by_role("row").last).to_contain_text(re.compile("2.5°.*at most.*past the limit"))
    notebook.look(widget, "pairs")


def check_review(notebook: Notebook) -> None:
    folder, (sim, real) = notebook.folder, toy_episode(0, {"card": (40, 70, 190)})
    shifted = FAULTS["shifted"](real.frames, sim, toy_desk(), np.random.default_rng(1))
    save_episode(folder / "simulated" / "a.hdf5", sim)
    save_episode(folder / "converted" / "a.hdf5", replace(sim, origin="pseudo-real", frames=shifted))
    audit(folder / "converted", folder / "simulated", toy_desk(), workers=1)
    widget = notebook.run("review")
    expect(widget).to_contain_text("card is missing")
    notebook.look(widget, "review")


def check_cameras(notebook: Notebook) -> None:
    run, name = notebook.folder / "several", "<b>wrist 手"
    twin, state = hover_twin(), np.array([0, 1.3, -1.1, 0, 1.15, 0, 1])
    twin = twin.replace(other_cameras={name: twin.other_cameras["wrist"]})
    motion = act_out(twin, {"block": Place(0.3, 0.01)}, state, [state] * 3, 10)
    pair = Pair(run / "pairs", "episode_000000.hdf5")
    for path in pair.sim, pair.real, run / "demonstrations" / pair.name:
        film(twin, motion, path)
    save_pairs(pair.folder, [pair])
    save_twin(run / "alignment" / "twin.yaml", twin)
    places = save_places(run / "places" / "episode_000000.yaml", {"block": Place(0.32, 0.01)})

    widget = notebook.run("cameras")
    assert (
        widget.locator("img.widget-image").evaluate("img => img.decode().then(() => img.naturalHeight)")
        > 2 * 216
    )
    before = widget.locator("img.compsim-picture").get_attribute("src")
    widget.get_by_label("Camera").select_option(index=1)
    expect(widget.get_by_label("Camera")).to_have_value(name)
    expect(widget.locator("img.compsim-picture")).not_to_have_attribute("src", before)
    widget.get_by_role("button", name="Move", exact=True).click()
    expect(widget).to_contain_text("middle of the chosen object")
    middle = np.argwhere(object_mask(load_episode(pair.sim).segmentation_of(name)[0])).mean(0)[::-1]
    click_pixel(widget, 10 * (middle + 0.5))
    expect(widget).to_contain_text("unsaved changes")
    notebook.look(widget, "cameras")
    press(widget, "Save")
    expect(widget).to_contain_text("Saved changes to places")
    assert_allclose(load_places(places)["block"][:2], (0.3, 0.01), atol=0.008)


def place_of(widget: Locator, label: str) -> dict[str, float]:
    """Where a button is within its widget, and how large."""
    button, whole = widget.get_by_role("button", name=label).bounding_box(), widget.bounding_box()
    return button | {axis: button[axis] - whole[axis] for axis in "xy"}


def check_recording(notebook: Notebook) -> None:
    def take(number: int, choice: str) -> None:
        expect(widget).to_contain_text(f"Demonstration {number} of 2")
        expect(widget.locator("img")).to_have_js_property("naturalWidth", 640)
        start = place_of(widget, "Start")
        press(widget, "Start")
        assert place_of(widget, "Done") == start
        press(widget, "Done")
        expect(widget).to_contain_text("0 dropped")
        assert len(list(takes.glob("*.hdf5"))) == number - 1
        assert place_of(widget, "Keep")["x"] > start["x"] + start["width"]
        press(widget, choice)

    widget, takes = notebook.run("recording"), notebook.folder / "takes"
    press(widget, "Begin")
    take(1, "Redo")
    take(1, "Keep")
    expect(widget).to_contain_text("Demonstration 2 of 2")
    notebook.look(widget, "recording")
    first = (takes / "episode_000000.hdf5").read_bytes()
    for kernel_dies in False, True:
        if kernel_dies:
            notebook.restart()
        notebook.run("recording")
        expect(widget).to_contain_text("goes on from what is there")
        press(widget, "Begin")
        expect(widget).to_contain_text("Demonstration 2 of 2")
    take(2, "Keep")
    expect(widget).to_contain_text("Finished")
    assert (takes / "episode_000000.hdf5").read_bytes() == first
    episode = load_episode(takes / "episode_000001.hdf5")
    assert episode.size == (320, 240) and len(episode) < 1000  # left alone, it would have run on past that


def check_trials(notebook: Notebook) -> None:
    notebook.run("policies")
    widget = notebook.run("trials")
    for label in ("Begin", "Start", "Success", "Break", "Resume"):
        press(widget, label)
        expect(widget).not_to_contain_text(re.compile("alpha|beta"))
    expect(widget).to_contain_text("Trial 2 of 2")
    notebook.run("trials")
    press(widget, "Begin")
    expect(widget).to_contain_text("Trial 2 of 2")
    press(widget, "Start")
    press(widget, "Failure")
    expect(widget.get_by_role("cell", name="<b>alpha").first).to_be_visible()
    notebook.look(widget, "trials")
    rates = json.loads((notebook.folder / "trials" / "comparison.json").read_text())["rates"]
    assert sorted(splits["ood"]["successes"] for splits in rates.values()) == [0, 1]
    check_stopping(notebook)


def check_stopping(notebook: Notebook) -> None:
    widget = notebook.run("endless")
    press(widget, "Begin")
    start = place_of(widget, "Start")
    press(widget, "Start")
    assert place_of(widget, "Stop") == start
    notebook.run("other")
    expect(widget).to_contain_text("The operator stopped it")
    notebook.look(widget, "interrupted")

    second = notebook.run("recording")
    press(second, "Begin")
    expect(second).to_contain_text("Another panel is using this rig")
    press(second, "Take over")
    expect(widget).to_contain_text("has taken the rig over")
    expect(second).to_contain_text(re.compile("Demonstration|Finished"))


CHECKS = {
    "calibration": check_calibration,
    "alignment": check_alignment,
    "gripper": check_gripper,
    "findings": check_findings,
    "pairs": check_pairs,
    "review": check_review,
    "cameras": check_cameras,
    "recording": check_recording,
    "trials": check_trials,
}


def main() -> None:
    parser = argparse.ArgumentParser(description="Click through the widgets in a real browser.")
    parser.add_argument("--screenshots", type=Path, help="Keep a picture of each widget in this folder.")
    parser.add_argument(
        "--only", choices=list(CHECKS), action="append", help="Check this widget. May be repeated."
    )
    options = parser.parse_args()
    screenshots, program, rig = options.screenshots, find_browser(), StandInRig(0)
    expect.set_options(timeout=PATIENCE_S * 1000)
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        prepare(folder := Path(scratch), rig)
        with jupyterlab(folder) as address:
            browser = playwright.chromium.launch(
                executable_path=program, args=["--disable-gpu", "--disable-quic"]
            )
            page = browser.new_page(viewport={"width": WIDTHS[-1], "height": HEIGHT})
            page.set_default_timeout(PATIENCE_S * 1000)
            page.goto(address)
            notebook = Notebook(page, folder, rig, screenshots)
            notebook.wait_until_idle()
            notebook.run("imports")
            for name in options.only or CHECKS:
                try:
                    CHECKS[name](notebook)
                except Exception:
                    if screenshots:
                        page.screenshot(path=screenshots / "failure.png")
                    raise
                page.evaluate("jupyterapp.commands.execute('notebook:clear-all-cell-outputs')")
                print(f"The {name} widget passed.")
            browser.close()


if __name__ == "__main__":
    main()
