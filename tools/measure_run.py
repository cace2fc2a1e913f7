"""`make bench-run`: `compsim run` in three kinds of lab, scored against what each one hides.

    measure_run.py WORK [CASE ...]

A case is a MuJoCo lab such as `tray-0` or `coaster-2`, a stand-in task such as `move_card_away`, or real
recordings: `piper-episode`, `franka-exterior_1` or `franka-exterior_2`.
WORK keeps the recordings and the runs, so a stopped measurement continues. Each case writes one file of results.
The MuJoCo lab and the real recordings need COMPSIM_REFERENCE_DATA.
"""

import argparse
import json
import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from compsim.align.lattice import load_places
from compsim.core.files import digest, read_json, stamp, write_json
from compsim.core.geometry import apply, to_matrix, to_vector
from compsim.core.workspace import Workspace
from compsim.data.episode import episode_paths, load_episode, save_episode
from compsim.data.pairs import load_pairs
from compsim.discover.request import in_world_of
from compsim.rigs.recording import record
from compsim.rigs.stand_in import StandInRig
from compsim.sim.twin import Twin, load_twin
from compsim.tasks.registry import TASKS

TOOLS = Path(__file__).resolve().parent
CASES = [
    *(f"{task}-{seed}" for task in ("tray", "coaster") for seed in range(3)),
    *("move_card_away", "stack_blocks_two", "place_mouse_pad"),
    *("piper-episode", "franka-exterior_1", "franka-exterior_2"),
]
COUNTS = (
    "demonstrations",
    "pairs_kept",
    "attempted",
    "generated",
    "pseudo_real",
    "updates",
    "rehearsal",
    "audit",
)
MUJOCO_TRIALS = 20  # in each split
Figures = dict[str, Any]


def output_of(*command: object) -> Figures:
    done = subprocess.run([*map(str, command)], stdout=subprocess.PIPE, check=True)
    return dict(json.loads(done.stdout))


def run(recordings: Path, folder: Path, workers: int, *options: object) -> tuple[Figures, Figures]:
    """All that `compsim run` prints, and the part of it that is stored."""
    compsim = Path(sys.executable).with_name("compsim")
    results = output_of(compsim, "run", recordings, folder, *options, "--workers", workers, "--json")
    kept = {key: results[key] for key in (*COUNTS, "objects", "doubts") if key in results}
    for scores in results.get("video", {}).values():
        for score in "psnr", "object_psnr":
            kept[score] = {method: scores[method][score] for method in ("composite", "full")}
    return results, kept


def reprojection_px(twin: Twin, truth: Figures) -> float:
    """The mean miss over the box in which the lab's objects lie and are carried."""
    points = np.mgrid[0.2:0.4:5j, -0.2:0.25:10j, 0:0.15:4j].reshape(3, -1).T
    rays = apply(np.linalg.inv(truth["camera_to_base"]), points) @ np.transpose(truth["camera_matrix"])
    found = twin.camera.resized(tuple(truth["size"])).project(points)
    return float(np.linalg.norm(found - rays[:, :2] / rays[:, 2:], axis=1).mean())


def in_mujoco_lab(name: str, *words: object) -> Figures:
    task, seed, *_ = name.split("-")
    return output_of(sys.executable, TOOLS / "mujoco_lab.py", *words, "--task", task, "--seed", seed)


def mujoco_run(name: str, work: Path, workers: int) -> tuple[Figures, Figures]:
    """`run` on the 12 recordings of a lab such as `tray-0`, or on fewer for a name such as `tray-0-first3`."""
    lab, _, fewer = name.partition("-first")
    every = work / "recordings" / lab
    if not (every / "episode_11.hdf5").exists():
        in_mujoco_lab(lab, "record", every)
    recordings = every.with_name(name)
    recordings.mkdir(exist_ok=True)
    for number in range(int(fewer or 0)):
        if not (link := recordings / f"episode_{number}.hdf5").exists():
            link.symlink_to(every.resolve() / link.name)
    return run(recordings, work / name, workers, "--fps", 30, "--camera", "cam_high")


def mujoco_trials(name: str, policy: Path, split: str, count: int = MUJOCO_TRIALS) -> Figures:
    """The lab's own trials. They are kept beside the policy, with a contact sheet of the out-of-domain ones."""
    stored = policy.with_name(f"mujoco-{digest(policy)}-{split}-{count}.json")
    if not stored.exists():
        film = ["--film", stored.with_suffix(".jpg")] if split == "ood" else []
        write_json(stored, in_mujoco_lab(name, "trials", policy, "--split", split, "--count", count, *film))
    return {"successes": read_json(stored)["successes"], "trials": count}


def mujoco_case(name: str, work: Path, workers: int) -> Figures:
    results, kept = mujoco_run(name, work, workers)
    truth = in_mujoco_lab(name, "truth")
    twin = load_twin(results["twin"])
    [block] = [key for key, thing in results["objects"].items() if thing["carried"]]
    scenes = [load_places(path) for path in sorted(Path(results["places"]).glob("*.yaml"))]
    misses = [
        np.hypot(scene[block].x - x, scene[block].y - y)
        for scene, (x, y, *_) in zip(scenes, truth["object_x_y_yaw_target_x_y"], strict=True)
    ]
    return kept | {
        "evidence": "MuJoCo lab",
        "reprojection_px": round(reprojection_px(twin, truth), 2),
        "delay_error_ms": round(1000 * (twin.latency - truth["delay"]), 1),
        "size_error_mm": round(
            1000 * np.abs(np.subtract(twin.objects[block].size, truth["object"])).max(), 1
        ),
        "worst_place_error_mm": round(1000 * max(misses), 1),
        "ood": mujoco_trials(name, Path(results["policy"]), "ood"),
    }


def stand_in_case(name: str, work: Path, workers: int) -> Figures:
    """The written success test judges the derived task's episodes, once they are in its frame and under its names."""
    task, recordings = TASKS[name], work / "recordings" / name
    rig = StandInRig(0, objects=task.objects)
    for path in record(rig, task, work / "recordings" / f"{name}-labelled", 10, workers=workers):
        if not (recordings / path.name).exists():
            save_episode(recordings / path.name, replace(load_episode(path), scene={}, task="", success=None))
    Workspace(work / name, generated=60)
    results, kept = run(recordings, work / name, workers, "--until", "generated")
    found = load_twin(results["twin"])
    found_to_true = rig.truth.arms[0].base_to_world @ np.linalg.inv(found.arms[0].base_to_world)

    first = load_places(min(Path(results["places"]).glob("*.yaml")))
    middles = {key: apply(found_to_true, (x, y, found.table.height))[:2] for key, (x, y, _) in first.items()}
    asked = load_episode(episode_paths(work / "recordings" / f"{name}-labelled")[0], pictures=False).scene
    names = {
        min(middles, key=lambda key: np.linalg.norm(middles[key] - place[:2])): n
        for n, place in asked.items()
    }
    objects = {names.get(key, key): found.objects[key] for key in found.objects if key not in found.fixtures}
    twin = in_world_of(found, rig.truth.arms[0]).replace(objects=objects)

    passed = 0
    for path in (paths := episode_paths(work / name / "generated")):
        episode = load_episode(path, pictures=False)
        poses = {
            names.get(key, key): to_vector(found_to_true @ to_matrix(track))
            for key, track in episode.object_poses.items()
        }
        passed += task.success(replace(episode, object_poses=poses), twin)
    return kept | {"evidence": "stand-in", "written_test": {"successes": passed, "trials": len(paths)}}


def piper_case(name: str, work: Path, workers: int) -> Figures:
    recordings = Path(os.environ["COMPSIM_REFERENCE_DATA"], name)
    _, kept = run(recordings, work / name, workers, "--joint-map", "piper_normalized", "--camera", "top")
    [pair] = load_pairs(work / name / "pairs")
    rises = [np.ptp(track[:, 2]) for track in load_episode(pair.sim, pictures=False).object_poses.values()]
    return kept | {"evidence": "real", "lifted_in_replay_mm": round(1000 * float(max(rises)))}


def franka_options() -> list[object]:
    urdf = Path(os.environ["COMPSIM_REFERENCE_DATA"], "franka-urdf/panda.urdf")
    instruction = "pick the blue block and place it in plate"
    return ["--robot", urdf, "--joint-map", "droid", "--instruction", instruction]


def franka_case(name: str, work: Path, workers: int) -> Figures:
    recordings = Path(os.environ["COMPSIM_REFERENCE_DATA"], "franka-blocks")
    camera = name.removeprefix("franka-")
    options = (
        *franka_options(),
        "--camera",
        camera,
        "--until",
        "pseudo-real",
    )  # `measure_aim.py` tries policies
    results, kept = run(recordings, work / name, workers, *options)
    return kept | {"evidence": "real", "pairs_left_out": sorted(results["pairs_left_out"])}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("work", type=Path)
    parser.add_argument("cases", nargs="*", default=CASES)
    parser.add_argument("--results", type=Path, default=TOOLS.parent / "data/results/run")
    parser.add_argument("--workers", type=int, default=2)
    options = parser.parse_args()
    for name in options.cases:
        real = {"piper": piper_case, "franka": franka_case}
        case = stand_in_case if name in TASKS else real.get(name.partition("-")[0], mujoco_case)
        figures = case(name, options.work, options.workers)
        write_json(options.results / f"{name}.json", stamp("run-measurement", 1, figures))
        print(
            name, json.dumps({key: value for key, value in figures.items() if key != "objects"}), flush=True
        )


if __name__ == "__main__":
    main()
