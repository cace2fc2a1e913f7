"""`make bench-full-size`: how good full-size pictures are, and how fast they are made.

    measure_full_size.py WORK [CASE ...]

A case such as `coaster-0` or `franka-exterior_1` is a folder that `measure_run.py` has left in WORK. Its held-out
demonstration is painted, stored as conversion stores it, and scored beside the careful composite of the same size. A few
generated episodes are then converted and audited. The case `speed` times conversion with its audit on the stand-in, beside
an earlier commit's `cpu` model at the same size, by CPU time. Each case writes one file of results.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from measure_demo import RELEASE, ROOT, copy_code

from compsim.baselines.composite import Composite
from compsim.calib.photos import write_photo
from compsim.core.files import stamp, write_json
from compsim.core.geometry import Array
from compsim.core.pictures import side_by_side
from compsim.core.workspace import Workspace
from compsim.data.backdrop import clear_of
from compsim.data.episode import load_episode, open_episode
from compsim.data.holdout import Stretch, spread_over
from compsim.data.last_seen import training_split
from compsim.data.moments import Moment, slid_back
from compsim.data.video import Video, as_film
from compsim.enlarging import enlarge, view_for
from compsim.full_size import LargePairs, demonstrations_of, train_detail
from compsim.metrics.video import score_frames
from compsim.models.backbones import load_simulator
from compsim.models.video.detail import Detail
from compsim.models.video.grain import enlarged
from compsim.pipeline import Pipeline
from compsim.pseudo_real import convert

Figures = dict[str, Any]
CASES = ["coaster-0", "tray-2", "franka-exterior_1", "speed"]
SMALLER = (320, 240)
CONVERTED = 10  # episodes
EVERY = 2  # test frames, one of which is scored


def moments(large: LargePairs, stretches: Sequence[Stretch]) -> list[Moment]:
    found = []
    for pair, steps in stretches:
        names = tuple(load_episode(pair.sim, pictures=False).object_poses)
        for twin, real in large.moments(pair, steps):
            if pair.drift is not None:  # the room as it was last seen, which the neural simulator learns too
                real = slid_back(real, twin.parts, enlarged(np.float32(pair.drift), real))
            found.append(Moment(real, twin.picture, twin.parts, names))
    return found


def edge_strength(frames: Iterable[Array], masks: Iterable[Array]) -> float:
    """The root mean square of the grey level's slope. Sobel's smoothing keeps a camera's noise from counting much."""
    squares = []
    for frame, mask in zip(frames, masks, strict=True):
        slopes = cv2.spatialGradient(cv2.cvtColor(frame, cv2.COLOR_RGB2GRAY))
        squares.append(np.square(np.array(slopes, float)).sum(0)[mask].mean())
    return float(np.sqrt(np.mean(squares)))


def scored(frames: Sequence[Array], test: Sequence[Moment]) -> Figures:
    scores = score_frames((frame, each.real, each.parts) for frame, each in zip(frames, test, strict=True))
    desk, real = np.array([clear_of(each.parts, 2) for each in test]), [each.real for each in test]
    regions = {"desk_sharpness": desk, "parts_sharpness": ~desk}
    return scores | {
        name: round(edge_strength(frames, masks) / edge_strength(real, masks), 3)
        for name, masks in regions.items()
    }


def painted(large: LargePairs, detail: Detail, stretch: Stretch) -> Video:
    """Full-size pseudo-real frames, stored as conversion stores them."""
    pair, steps = stretch
    reliefs = (relief for relief, _ in large.moments(pair, steps))
    with open_episode(pair.sim) as sim:
        return as_film(
            (frame for frame, _ in enlarge(large.model, detail, sim, reliefs, steps=steps)), "test"
        )


def at_size(lab: Pipeline, size: tuple[int, int] | None, workers: int) -> Figures:
    folder = lab.workspace.root / "measured" / ("{}x{}".format(*size) if size else "recorded")
    simulator, pairs, demonstrations = lab.neural_simulator(), lab.pairs(), lab.demonstrations()
    settings = lab.config.detail.replace(size=size)
    path = train_detail(simulator, pairs, demonstrations, folder / "detail", settings)
    model, detail, split = load_simulator(simulator), Detail.load(path), training_split(pairs)
    view = view_for(model, 0, lab.twin(), detail.size)
    large = LargePairs(model, view, demonstrations_of(pairs, demonstrations))
    composite = Composite.fit_moments(moments(large, spread_over(split.train, Composite.MOMENTS)))
    test = moments(large, [Stretch(pair, steps[::EVERY]) for pair, steps in split.test])
    films = [painted(large, detail, each) for each in split.test]
    made = {
        "composite": [composite.paint(*each[1:]) for each in test],
        "full": [frame for film in films for frame in film[::EVERY]],
    }
    shown = [*(frames[len(test) // 3] for frames in made.values()), test[len(test) // 3].real]
    write_photo(
        folder / "compared.png", side_by_side(shown, ["composite", "compsim", "camera"], detail.size[1])
    )
    sources = lab.simulated()[:CONVERTED]
    passed = convert(simulator, sources, folder / "episodes", workers=workers, detail=path)
    frames = sum(len(load_episode(each, pictures=False)) for each in passed)
    return {
        "size": detail.size,
        "frames": len(test),
        "video": {name: scored(each, test) for name, each in made.items()},
        "converted": len(sources),
        "passed_audit": len(passed),
        "kilobytes_a_frame": round(sum(each.stat().st_size for each in passed) / max(1, frames) / 1000, 1),
    }


def quality_case(folder: Path, workers: int) -> Figures:
    if not (folder / "run.yaml").exists():
        sys.exit(f"There is no run in {folder}. Make it with `make bench-run ARGS={folder.name}`.")
    lab = Pipeline(Workspace(folder), workers)
    is_real = folder.name.startswith("franka")
    sizes = [None] if is_real else [SMALLER, None]
    return {
        "evidence": "real" if is_real else "MuJoCo lab",
        "sizes": [at_size(lab, each, workers) for each in sizes],
    }


# Run by each version. Speed does not depend on the weights, so the models are hardly trained; one prediction is
# composed, which is the least that either can ask for. The first episode warms the process up.
TIMED = """
import ast, sys, time
from compsim.core.workspace import Workspace
from compsim.data.episode import load_episode
from compsim.models.simulator import Guidance
from compsim.pipeline import Pipeline
from compsim.pseudo_real import convert

root, choices = sys.argv[1], ast.literal_eval(sys.argv[2])
lab = Pipeline(Workspace(root, **choices), 1)
model, (first, *rest) = lab.neural_simulator(), lab.generated()
options = {"guidance": Guidance(joint=1), "workers": 1} | ({"detail": lab.detail()} if "detail" in choices else {})
convert(model, [first], root + "/warming", **options)
start = time.process_time()
convert(model, rest, root + "/timed", **options)
seconds = time.process_time() - start
print(sum(len(load_episode(path, pictures=False)) for path in rest) / seconds)
"""
BRIEF = {"training": {"steps": 1, "epochs": None}}


def frames_a_second(code: Path, root: Path, **choices: object) -> float:
    choices = {"demonstrations": 2, "generated": 5, "sim2real": BRIEF, **choices}
    one_core = dict.fromkeys(("OMP_NUM_THREADS", "LP_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"), "1")
    environment = os.environ | one_core | {"PYTHONPATH": str(code)}
    command = [sys.executable, "-c", TIMED, str(root), repr(choices)]
    return round(float(subprocess.check_output(command, cwd=code, env=environment).split()[-1]), 1)


def speed_case(against: str) -> Figures:
    detail = BRIEF | {"frames": 20}
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        earlier, current = copy_code(against, scratch / "earlier"), copy_code(None, scratch / "current")
        before = frames_a_second(earlier, scratch / "a", size=SMALLER)
        now = frames_a_second(current, scratch / "b", camera_size=SMALLER, detail=detail)
        larger = frames_a_second(current, scratch / "c", camera_size=(640, 480), detail=detail, generated=2)
    speeds = {f"{against} at 320x240": before, "320x240": now, "640x480": larger}
    return {
        "evidence": "stand-in",
        "cores": 1,
        "frames_a_second": speeds,
        "times_as_fast": round(now / before, 2),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("work", type=Path)
    parser.add_argument("cases", nargs="*", default=CASES)
    parser.add_argument("--against", default=RELEASE, help="the earlier commit")
    parser.add_argument("--results", type=Path, default=ROOT / "data/results/full_size")
    parser.add_argument("--workers", type=int, default=2)
    options = parser.parse_args()
    for name in options.cases:
        figures = (
            speed_case(options.against)
            if name == "speed"
            else quality_case(options.work / name, options.workers)
        )
        write_json(options.results / f"{name}.json", stamp("full-size-measurement", 1, figures))
        print(name, json.dumps(figures), flush=True)


if __name__ == "__main__":
    main()
