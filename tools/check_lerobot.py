"""Check compsim's LeRobot files against lerobot itself, in both directions.

    .venv/bin/python tools/check_lerobot.py [DATASET ...]

lerobot's loader must read compsim's exports and return the same frames, states, actions and tasks, and compsim
must import a dataset that lerobot's writer made. An export made --like that dataset must merge with it. Each DATASET,
a folder of compsim episodes, is checked too.

lerobot needs older packages than compsim does, so the first run installs it in .venv-lerobot (about 7 GB on
Linux, nearly all of it the CUDA build of torch). This file runs in both environments, which is why each
function imports what it needs.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

LEROBOT = "lerobot==0.4.4"  # the last release for Python 3.11
# What lerobot's datasets and its Diffusion Policy import, within its own ranges. The rest serves robots and logging.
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
        for step, state in enumerate(sent["state"]):
            item, where = dataset[index], f"{case.name}, episode {number}, step {step}"
            following = min(step + 1, len(sent["state"]) - 1)
            require(np.array_equal(item["observation.state"].numpy(), state), f"{where}: state differs")
            require(
                np.array_equal(item["action"].numpy(), sent["action"][[step, following]]),
                f"{where}: action differs",
            )
            require(item["task"] == sent["task"], f"{where}: task differs")
            if len(sent["frames"]):
                frame = (item[CAMERA].permute(1, 2, 0) * 255).round().numpy()
                worst = max(worst, frame_error(frame, sent["frames"][step]))
                require(worst <= limit, f"{where}: the frame is off by {worst:.2f} of 255")
            index += 1
    require(len(dataset) == index, f"{case.name}: {len(dataset)} frames, not {index}")
    mean = np.concatenate(actions).mean(0, dtype=float)
    require(np.allclose(dataset.meta.stats["action"]["mean"], mean), f"{case.name}: statistics differ")
    print(
        f"lerobot read {case.name}: {index} steps with equal states and actions, worst frame error {worst:.2f} of 255"
    )


def write_with_lerobot(case, root, kind):
    """Record the arrays in `case` with lerobot's writer, as `kind`: "video" or "image"."""
    import numpy as np
    from lerobot.datasets.lerobot_dataset import LeRobotDataset

    episodes = [dict(np.load(file)) for file in sorted(case.glob("*.npz"))]
    joints = {"dtype": "float32", "shape": episodes[0]["state"].shape[1:], "names": None}
    camera = {
        "dtype": kind,
        "shape": episodes[0]["frames"].shape[1:],
        "names": ["height", "width", "channels"],
    }
    features = {"observation.state": joints, "action": joints, CAMERA: camera}
    dataset = LeRobotDataset.create(
        "local/check", int(episodes[0]["fps"]), features, root, use_videos=kind == "video"
    )
    for episode in episodes:
        for state, action, frame in zip(episode["state"], episode["action"], episode["frames"], strict=True):
            dataset.add_frame(
                {"observation.state": state, "action": action, CAMERA: frame, "task": str(episode["task"])}
            )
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
        worst = max(worst, frame_error(255 * ours[CAMERA].numpy(), 255 * theirs[CAMERA].numpy()))
    require(worst <= LOSSY, f"merged: a frame is off by {worst:.2f} of 255")
    print(
        f"lerobot merged an export with its own dataset: {2 * half} steps, worst frame error {worst:.2f} of 255"
    )


def as_lerobot(work):
    if (work / "alike").exists():
        return merge_with_lerobot(work)
    for case in sorted((work / "cases").iterdir()):
        load_with_lerobot(case)
    for kind in "video", "image":
        write_with_lerobot(work / "cases" / "two-arms", work / f"theirs-{kind}", kind)


# In compsim's environment


def invent(folder, arms, size, fps):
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
        save_episode(episode_path(folder, index), Episode(state, action, fps, "sim", frames, task=task))
    return folder


def add_case(case, dataset):
    """Export `dataset`, and put its arrays beside the export."""
    import numpy as np

    from compsim.data.episode import episode_paths, load_episode
    from compsim.formats.exchange import export_dataset

    export_dataset(dataset, case / "export", "lerobot", lossless=case.name.endswith("lossless"), workers=1)
    for index, episode in enumerate(map(load_episode, episode_paths(dataset))):
        arrays = {name: getattr(episode, name) for name in ("frames", "state", "action", "fps", "task")}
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
        for name in "state", "action", "task", "fps":
            require(np.array_equal(getattr(got, name), getattr(sent, name)), f"{root.name}: {name} differs")
        worst = max(worst, *map(frame_error, got.frames, sent.frames))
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

    two_arms = invent(work / "two-arms", 2, (96, 72), 30)
    odd = invent(work / "odd", 1, (75, 53), 12.5)
    cases = {"two-arms": two_arms, "odd-size-and-rate": odd, "odd-lossless": odd}
    cases["no-camera"] = invent(work / "blind", 2, (0, 0), 10)
    cases |= {f"yours-{number}": dataset for number, dataset in enumerate(datasets, 1)}
    for name, dataset in cases.items():
        add_case(work / "cases" / name, dataset)
    run_lerobot(work, python)
    import_theirs(work / "theirs-video", two_arms, LOSSY)
    import_theirs(work / "theirs-image", two_arms, 0)
    export_dataset(two_arms, work / "alike", "lerobot", workers=1, like=work / "theirs-video")
    run_lerobot(work, python)
    print(f"{len(cases) + 3} passed, 0 failed")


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
