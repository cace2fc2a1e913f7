"""Check compsim's LeRobot files against lerobot itself, in both directions.

    .venv/bin/python tools/check_lerobot.py [DATASET ...]

lerobot's loader must read compsim's exports and return the same frames, states, actions and tasks, and compsim
must import a dataset that lerobot's writer made. An export made --like that dataset must merge with it, and lerobot's
trainer must take a few steps on an export with two cameras. Each DATASET, a folder of compsim episodes, is loaded too.

lerobot needs older packages than compsim does, so the first run installs it in .venv-lerobot (about 7 GB on
Linux, nearly all of it the CUDA build of torch). This file runs in both environments, which is why each
function imports what it needs.
"""

import argparse
import json
import math
import os
import re
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

LEROBOT = "lerobot==0.4.4"  # the last release for Python 3.11
# What lerobot's datasets, its trainer and its policies import, within its own ranges. The rest serves robots and logging.
NEEDS = [
    "torch==2.9.1",
    "torchvision==0.24.1",
    "datasets>=4,<5",
    "huggingface-hub>=0.34.2,<0.36",
    "accelerate>=1.10,<2",
    "av>=15,<16",
    "packaging>=24.2,<26",
    "diffusers>=0.27.2,<0.36",
    "einops>=0.8,<0.9",
    "draccus==0.10.0",
    "gymnasium>=1.1.1,<2",
    "imageio>=2.34,<3",
    "pyserial>=3.5,<4",
    "deepdiff>=7.0.1,<9",
    "termcolor>=2.4,<4",
]
CAMERA = "observation.images.top"
LOSSY = (
    4.0  # the most that compression may change a frame, as a mean error of 255; a slip of one step gives 5
)
TWO_CAMERAS = ["observation.images.front", "observation.images.wrist"]
TRAINING_STEPS = 4
TINY_ACT = {
    "type": "act", "device": "cpu", "push_to_hub": "false", "pretrained_backbone_weights": "null",
    "dim_model": 32, "dim_feedforward": 32, "n_heads": 2, "n_encoder_layers": 1, "n_vae_encoder_layers": 1,
    "chunk_size": 4, "n_action_steps": 4,
}  # fmt: skip


def require(condition, complaint):
    if not condition:
        sys.exit(f"FAILED: {complaint}")


def set_up(folder):
    """The Python of an environment that holds lerobot, made if need be."""
    python, done = folder / "bin" / "python", folder / "installed.txt"
    wanted = "\n".join([LEROBOT, *NEEDS])
    if not (done.exists() and done.read_text() == wanted):
        print(f"Installing {LEROBOT} in {folder}. This takes a few minutes, once.", flush=True)
        if not (folder / "bin" / "pip").exists():
            venv.create(folder, with_pip=True, symlinks=True)
        for packages in ["--no-deps", LEROBOT], NEEDS:
            install = [
                python,
                "-m",
                "pip",
                "install",
                "--quiet",
                "--no-compile",
                "--no-warn-conflicts",
                *packages,
            ]
            require(subprocess.run(install).returncode == 0, f"pip could not install {' '.join(packages)}")
        done.write_text(wanted)
    return python


def frame_error(frame, expected):
    require(frame.shape == expected.shape, f"a frame has shape {frame.shape}, not {expected.shape}")
    return abs(frame.astype(float) - expected).mean()


# In lerobot's environment


def cameras_in(arrays):
    return [key for key in arrays if key.startswith("observation.images.")]


def load_with_lerobot(case):
    """Compare every item that lerobot's loader gives with the arrays beside the export."""
    import numpy as np
    from lerobot.datasets.lerobot_dataset import LeRobotDataset

    files = sorted(case.glob("*.npz"))
    fps, limit = float(np.load(files[0])["fps"]), 0 if case.name.endswith("lossless") else LOSSY
    ahead = {"action": [0, 1 / fps]}  # as a policy asks for them; this needs the episodes' bounds to be right
    dataset = LeRobotDataset("local/check", case / "export", delta_timestamps=ahead, video_backend="pyav")
    require((dataset.num_episodes, dataset.fps) == (len(files), fps), f"{case.name}: episodes or rate differ")
    index, worst, actions = 0, 0.0, []
    for number, file in enumerate(files):
        sent = dict(np.load(file))
        actions.append(sent["action"])
        require(
            dataset.meta.camera_keys == cameras_in(sent), f"{case.name}: cameras {dataset.meta.camera_keys}"
        )
        for step, state in enumerate(sent["state"]):
            item, where = dataset[index], f"{case.name}, episode {number}, step {step}"
            following = min(step + 1, len(sent["state"]) - 1)
            require(np.array_equal(item["observation.state"].numpy(), state), f"{where}: state differs")
            require(
                np.array_equal(item["action"].numpy(), sent["action"][[step, following]]),
                f"{where}: action differs",
            )
            require(item["task"] == sent["task"], f"{where}: task differs")
            for camera in cameras_in(sent):
                frame = (item[camera].permute(1, 2, 0) * 255).round().numpy()
                worst = max(worst, frame_error(frame, sent[camera][step]))
                require(worst <= limit, f"{where}: {camera} is off by {worst:.2f} of 255")
            index += 1
    require(len(dataset) == index, f"{case.name}: {len(dataset)} frames, not {index}")
    mean = np.concatenate(actions).mean(0, dtype=float)
    require(np.allclose(dataset.meta.stats["action"]["mean"], mean), f"{case.name}: statistics differ")
    print(
        f"lerobot read {case.name}: {index} steps, {len(dataset.meta.camera_keys)} camera(s), equal states and "
        f"actions, worst frame error {worst:.2f} of 255"
    )


def write_with_lerobot(case, root, kind):
    """Record the arrays in `case` with lerobot's writer, as `kind`: "video" or "image"."""
    import numpy as np
    from lerobot.datasets.lerobot_dataset import LeRobotDataset

    episodes = [dict(np.load(file)) for file in sorted(case.glob("*.npz"))]
    joints = {"dtype": "float32", "shape": episodes[0]["state"].shape[1:], "names": None}
    features = {"observation.state": joints, "action": joints}
    for camera in cameras_in(episodes[0]):
        shape = episodes[0][camera].shape[1:]
        features[camera] = {"dtype": kind, "shape": shape, "names": ["height", "width", "channels"]}
    dataset = LeRobotDataset.create(
        "local/check", int(episodes[0]["fps"]), features, root, use_videos=kind == "video"
    )
    for episode in episodes:
        for step, state in enumerate(episode["state"]):
            frames = {camera: episode[camera][step] for camera in cameras_in(episode)}
            numbers = {"observation.state": state, "action": episode["action"][step]}
            dataset.add_frame(numbers | frames | {"task": str(episode["task"])})
        dataset.save_episode()
    dataset.finalize()


def merge_with_lerobot(work):
    """Merge lerobot's own dataset with an export of the same episodes, and compare the two halves of the result."""
    import numpy as np
    from lerobot.datasets.aggregate import aggregate_datasets
    from lerobot.datasets.lerobot_dataset import LeRobotDataset

    roots = [work / "theirs-video", work / "alike"]
    aggregate_datasets(["local/theirs", "local/alike"], "local/merged", roots, work / "merged")
    merged = LeRobotDataset("local/merged", work / "merged", video_backend="pyav")
    require(merged.num_episodes == 6, f"the merged dataset has {merged.num_episodes} episodes, not 6")
    half, worst = len(merged) // 2, 0.0
    for index in range(half):
        theirs, ours = merged[index], merged[half + index]
        for key in "observation.state", "action":
            require(np.allclose(theirs[key], ours[key], atol=1e-6), f"merged, step {index}: {key} differs")
        for camera in TWO_CAMERAS:
            worst = max(worst, frame_error(255 * ours[camera].numpy(), 255 * theirs[camera].numpy()))
    require(worst <= LOSSY, f"merged: a frame is off by {worst:.2f} of 255")
    print(
        f"lerobot merged an export with its own dataset: {2 * half} steps, worst frame error {worst:.2f} of 255"
    )


def train_with_lerobot(export, out):
    """Run `lerobot-train` on an export, and check the policy that it saves."""
    from safetensors.torch import load_file

    options = {f"policy.{name}": value for name, value in TINY_ACT.items()}
    options |= {"dataset.repo_id": "local/check", "dataset.root": export, "dataset.video_backend": "pyav"}
    options |= {"output_dir": out, "steps": TRAINING_STEPS, "batch_size": 2, "num_workers": 0, "log_freq": 1}
    command = [
        sys.executable,
        "-m",
        "lerobot.scripts.lerobot_train",
        *(f"--{k}={v}" for k, v in options.items()),
    ]
    run = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    require(run.returncode == 0, f"lerobot-train stopped:\n{run.stdout[-3000:]}")
    losses = [float(loss) for loss in re.findall(r" loss:(\S+)", run.stdout)]
    require(len(losses) == TRAINING_STEPS and all(map(math.isfinite, losses)), f"the losses are {losses}")
    saved = out / "checkpoints/last/pretrained_model"
    inputs = json.loads((saved / "config.json").read_text())["input_features"]
    shapes = {camera: inputs[camera]["shape"] for camera in cameras_in(inputs)}
    require(list(shapes) == TWO_CAMERAS, f"the policy looks through {list(shapes)}")
    weights = load_file(saved / "model.safetensors").values()
    require(all(each.isfinite().all() for each in weights), "the policy's weights are not finite")
    print(f"lerobot trained ACT on {shapes}, with losses {losses}")


def as_lerobot(work):
    if (work / "alike").exists():
        merge_with_lerobot(work)
        train_with_lerobot(work / "cases/two-cameras/export", work / "trained")
        return
    for case in sorted((work / "cases").iterdir()):
        load_with_lerobot(case)
    for kind in "video", "image":
        write_with_lerobot(work / "cases" / "two-cameras", work / f"theirs-{kind}", kind)


# In compsim's environment


def invent(folder, arms, size, fps, wrist=False):
    """Three episodes of a card that crosses a desk. Every frame has another colour, so a slip in time shows."""
    import numpy as np

    from compsim.data.episode import Episode, episode_path, save_episode

    rng = np.random.default_rng(0)
    for index, (steps, task) in enumerate([(12, "shake_bottle"), (7, "move_card_away"), (9, "shake_bottle")]):
        frames = np.zeros((steps if all(size) else 0, size[1], size[0], 3), np.uint8)
        for step, frame in enumerate(frames):
            frame[:] = 60 + 15 * step, 200 - 60 * index, 40
            frame[16:32, 4 * step : 4 * step + 16] = 30, 60, 200
        low, high = np.tile([[-1, 0, -1, -1, -1, -1, 0], [1, 1, 0, 1, 1, 1, 1]], arms)
        start, end = rng.uniform(low, high, (2, 7 * arms))
        path = start + (end - start) * np.arange(steps + 1)[:, None] / 40
        state, action = path[:-1], path[1:]
        cameras = {"camera": "front", "other_cameras": {"wrist": 255 - frames[:, :64, :80]}} if wrist else {}
        save_episode(
            episode_path(folder, index), Episode(state, action, fps, "sim", frames, task=task, **cameras)
        )
    return folder


def add_case(case, dataset):
    """Export `dataset`, and put its arrays beside the export."""
    import numpy as np

    from compsim.data.episode import episode_paths, load_episode
    from compsim.formats.exchange import export_dataset

    export_dataset(dataset, case / "export", "lerobot", lossless=case.name.endswith("lossless"), workers=1)
    for index, episode in enumerate(map(load_episode, episode_paths(dataset))):
        arrays = {name: getattr(episode, name) for name in ("state", "action", "fps", "task")}
        for name in episode.cameras:
            is_named = episode.camera not in ("", "camera") or episode.made_from.get("imported", {}).get(
                "named"
            )
            arrays[f"observation.images.{name}" if is_named else CAMERA] = episode.frames_of(name)
        np.savez(case / f"{index:06d}.npz", **arrays)


def import_theirs(root, original, limit):
    import numpy as np

    from compsim.data.episode import episode_paths, load_episode
    from compsim.formats.exchange import import_dataset

    imported = root.with_name(f"{root.name}-imported")
    import_dataset(root, imported, workers=1)
    worst = 0.0
    for paths in zip(episode_paths(original), episode_paths(imported), strict=True):
        sent, got = map(load_episode, paths)
        for name in "state", "action", "task", "fps", "cameras":
            require(np.array_equal(getattr(got, name), getattr(sent, name)), f"{root.name}: {name} differs")
        for name in sent.cameras:
            worst = max(worst, *map(frame_error, got.frames_of(name), sent.frames_of(name)))
    require(worst <= limit, f"{root.name}: a frame is off by {worst:.2f} of 255")
    print(f"compsim read {root.name}: equal states and actions, worst frame error {worst:.2f} of 255")


def run_lerobot(work, python):
    offline = {"HF_HUB_OFFLINE": "1", "HF_HOME": str(work / "hub")}
    inside = subprocess.run(
        [python, __file__, "--as-lerobot", work], env=os.environ | offline, stderr=subprocess.PIPE, text=True
    )
    require(inside.returncode == 0, f"in lerobot's environment:\n{inside.stderr[-4000:]}")


def as_compsim(work, python, datasets):
    from compsim.formats.exchange import export_dataset

    two_cameras = invent(work / "two-cameras", 2, (96, 72), 30, wrist=True)
    odd = invent(work / "odd", 1, (75, 53), 12.5)
    cases = {"two-cameras": two_cameras, "odd-size-and-rate": odd, "odd-lossless": odd}
    cases["no-camera"] = invent(work / "blind", 2, (0, 0), 10)
    cases |= {f"yours-{number}": dataset for number, dataset in enumerate(datasets, 1)}
    for name, dataset in cases.items():
        add_case(work / "cases" / name, dataset)
    run_lerobot(work, python)
    import_theirs(work / "theirs-video", two_cameras, LOSSY)
    import_theirs(work / "theirs-image", two_cameras, 0)
    export_dataset(two_cameras, work / "alike", "lerobot", workers=1, like=work / "theirs-video")
    run_lerobot(work, python)
    print(f"{len(cases) + 4} passed, 0 failed")


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument(
        "datasets", nargs="*", type=Path, metavar="DATASET", help="a folder of compsim episodes"
    )
    parser.add_argument("--env", type=Path, default=Path(__file__).resolve().parents[1] / ".venv-lerobot")
    parser.add_argument("--as-lerobot", type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.as_lerobot:
        return as_lerobot(options.as_lerobot)
    from compsim.core.errors import CompsimError

    with tempfile.TemporaryDirectory() as work:
        try:
            as_compsim(Path(work), set_up(options.env), options.datasets)
        except CompsimError as error:
            sys.exit(f"FAILED: {error}")


if __name__ == "__main__":
    main()
