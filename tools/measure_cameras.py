"""`make bench-cameras`: `compsim run` with every camera.

    measure_cameras.py WORK [CASE ...]

A case is a MuJoCo lab such as `coaster-0`, or real recordings: `franka-blocks` or `piper-episode`. In the MuJoCo lab,
two more policies are tried: the one that `measure_run.py` has left in WORK, which had no wrist camera at any stage, and
one that is trained on this run's episodes for as many updates, but with the twin's own wrist pictures.
WORK keeps the recordings and the runs, so a stopped measurement continues. Each case writes one file of results.
All need COMPSIM_REFERENCE_DATA.
"""

import argparse
import json
import os
from dataclasses import replace
from pathlib import Path

import mujoco_lab
import numpy as np
from measure_run import TOOLS, Figures, franka_options, run
from scipy.spatial.transform import Rotation

from compsim.core.files import read_json, stamp, write_json
from compsim.core.workspace import Workspace
from compsim.data.episode import load_episode, save_episode
from compsim.dp_training import train_policy
from compsim.models.checkpoint import model_path
from compsim.pipeline import RUN_REGIME, Pipeline
from compsim.sim2real import held_out_scores

CASES = ["coaster-0", "coaster-1", "coaster-2", "franka-blocks", "piper-episode"]
WRIST = "cam_wrist"
TRIALS, SECONDS = 20, 20
RAW_SEEDS = (0,)  # the labs in which a policy is trained on raw wrist pictures
# Brief, since no policy can be tried on real recordings.
REAL_CONFIG = {
    "generated": 40,
    "trials": 10,
    "sim2real": {"training": {"steps": 600}},
    "policy": {"rounds": 1},
}


def run_all(recordings: Path, folder: Path, workers: int, *options: object) -> tuple[Figures, Figures]:
    results, kept = run(recordings, folder, workers, *options)
    video = {
        camera: {
            score: {way: ways[way][score] for way in ("composite", "full")}
            for score in ("psnr", "object_psnr")
        }
        for camera, ways in results["video"].items()
    }
    del kept["psnr"], kept["object_psnr"]
    left_out = {name: why.replace(f"{folder}/", "") for name, why in results["cameras_left_out"].items()}
    return results, kept | {"cameras": results["cameras"], "cameras_left_out": left_out, "video": video}


def mount_errors(lab: mujoco_lab.Lab, found: Figures) -> Figures:
    camera = lab.model.camera(WRIST)
    axes = Rotation.from_quat(np.roll(camera.quat, -1)).as_matrix() * (1, -1, -1)
    pose = np.array(found["camera_to_mount"])
    focal = mujoco_lab.WRIST_SIZE[1] / 2 / np.tan(np.radians(camera.fovy[0]) / 2)
    return {
        "mm": round(1000 * float(np.linalg.norm(pose[:3, 3] - camera.pos)), 1),
        "degrees": round(float(np.degrees(Rotation.from_matrix(axes.T @ pose[:3, :3]).magnitude())), 2),
        "focal_percent": round(100 * (found["focal_px"] / focal - 1), 1),
        "delay_ms": round(1000 * (found["latency"] - mujoco_lab.DELAY), 1),
    }


def tried(task: str, seed: int, policy: Path) -> Figures:
    """The lab's own trials, and how far from the target's middle the block ended in each that succeeded."""
    ends = []

    class Watched(mujoco_lab.LABS[task]):
        def send(self, command: np.ndarray, seconds: float) -> None:
            if not self.clock:
                ends.append(None)
            super().send(command, seconds)
            ends[-1] = 1000 * np.linalg.norm(self.data.qpos[8:10] - self.target)

    if not (stored := policy.with_name("mujoco.json")).exists():
        lab = Watched(seed)
        outcome = mujoco_lab.trials(lab, str(policy), "ood", TRIALS, SECONDS, policy.with_name("trials.jpg"))
        placed = [
            round(end, 1) for end, trial in zip(ends, outcome["trials"], strict=True) if trial["success"]
        ]
        write_json(stored, {"successes": outcome["successes"], "trials": TRIALS, "placing_mm": placed})
        for renderer in lab.renderers.values():
            renderer.close()
    return dict(read_json(stored))


def with_raw_wrist(lab: Pipeline, out: Path) -> list[Path]:
    for converted, simulated in zip(lab.pseudo_real(), lab.simulated(), strict=True):
        if not (out / converted.name).exists():
            raw = load_episode(simulated).other_cameras
            save_episode(out / converted.name, replace(load_episode(converted), other_cameras=raw))
    return [out / path.name for path in lab.pseudo_real()]


def raw_wrist_policy(root: Path, updates: int, workers: int) -> Path:
    lab = Pipeline(Workspace(root), workers)
    real, _ = lab.regime_data(RUN_REGIME)
    generated = with_raw_wrist(lab, root / "raw_wrist" / "episodes")
    training = lab.policy_settings.training.replace(steps=updates)
    settings, size = (
        lab.policy_settings.replace(training=training),
        load_episode(real[0], pictures=False).size,
    )
    return train_policy(real, generated, root / "raw_wrist" / "policy", settings, size, pairs=lab.pairs())


def mujoco_case(name: str, work: Path, workers: int) -> Figures:
    task, seed = name.split("-")
    lab, recordings, root = (
        mujoco_lab.LABS[task](int(seed)),
        work / "recordings" / name,
        work / f"{name}-cameras",
    )
    if not (recordings / "episode_11.hdf5").exists():
        mujoco_lab.record(lab, recordings, 12)
    results, kept = run_all(recordings, root, workers, "--fps", 30)
    policies = {
        "both": Path(results["policy"]),
        "no wrist": model_path(Workspace(work / name).policies / RUN_REGIME),
    }
    if int(seed) in RAW_SEEDS:
        policies["raw wrist"] = raw_wrist_policy(root, results["updates"], workers)
    return kept | {
        "evidence": "MuJoCo lab",
        "wrist_error": mount_errors(lab, results["cameras"][WRIST]),
        "objects_kept": held_out_scores(Workspace(root).sim2real, WRIST)["objects_kept"],
        "ood": {kind: tried(task, int(seed), policy) for kind, policy in policies.items()},
    }


def real_case(name: str, work: Path, workers: int) -> Figures:
    options = franka_options() if name == "franka-blocks" else ["--joint-map", "piper_normalized"]
    recordings = Path(os.environ["COMPSIM_REFERENCE_DATA"], name)
    root = Workspace(work / f"{name}-cameras", **REAL_CONFIG).root
    return run_all(recordings, root, workers, *options)[1] | {"evidence": "real"}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("work", type=Path)
    parser.add_argument("cases", nargs="*", default=CASES)
    parser.add_argument("--results", type=Path, default=TOOLS.parent / "data/results/cameras")
    parser.add_argument("--workers", type=int, default=2)
    options = parser.parse_args()
    for name in options.cases:
        if name.partition("-")[0] in mujoco_lab.LABS:
            figures = mujoco_case(name, options.work, options.workers)
        else:
            figures = real_case(name, options.work, options.workers)
        write_json(options.results / f"{name}.json", stamp("cameras-measurement", 1, figures))
        print(name, json.dumps(figures), flush=True)


if __name__ == "__main__":
    main()
