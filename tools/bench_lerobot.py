"""Time the `paper` preset's policy beside LeRobot's DiffusionPolicy, in one run on one machine's CPU.

    .venv/bin/python tools/bench_lerobot.py [--out FILE]

Both get the same encoder, U-Net widths, kernel, horizon, pictures, crop, batch and sampling steps. LeRobot's step is
the one in its training script, on a batch that is already in memory; compsim's includes its loader and its weight
average. compsim is timed twice: as the preset has it, with runs of consecutive samples; and with every sample drawn
alone, and its U-Net widened until it has as many weights as LeRobot's policy.

lerobot runs in the environment that check_lerobot.py makes. This file runs in both, which is why each function
imports what it needs.
"""

import argparse
import json
import os
import statistics
import subprocess
import time
from pathlib import Path

from check_lerobot import CAMERA, LEROBOT, set_up

# The size of the pictures, a batch that a CPU can hold, and the updates that are timed, after one that is not.
INPUTS = [((640, 480), 8, 2), ((96, 72), 64, 3)]
CHUNKS = 3


def median_seconds(work, warm_ups: int, repeats: int) -> float:
    seconds = []
    for _ in range(warm_ups + repeats):
        start = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - start)
    return statistics.median_low(seconds[warm_ups:])


def as_lerobot(settings: dict, size: list[int], updates: int, threads: int) -> dict:
    import torch
    from lerobot.configs.types import FeatureType, PolicyFeature
    from lerobot.policies.diffusion.configuration_diffusion import DiffusionConfig
    from lerobot.policies.diffusion.modeling_diffusion import DiffusionPolicy

    torch.set_num_threads(threads)
    picture, count, seen = (3, size[1], size[0]), settings["training"]["batch"], settings["observation_steps"]
    config = DiffusionConfig(
        input_features={
            CAMERA: PolicyFeature(FeatureType.VISUAL, picture),
            "observation.state": PolicyFeature(FeatureType.STATE, (14,)),
        },
        output_features={"action": PolicyFeature(FeatureType.ACTION, (14,))},
        n_obs_steps=seen,
        horizon=settings["horizon"],
        n_action_steps=settings["action_steps"],
        crop_shape=tuple(round(settings["crop"] * side) for side in picture[1:]),
        spatial_softmax_num_keypoints=settings["keypoints"],
        down_dims=tuple(settings["unet"]),
        kernel_size=settings["kernel"],
        noise_scheduler_type="DDIM",
        num_inference_steps=settings["sampling_steps"],
        device="cpu",
    )
    policy = DiffusionPolicy(config)
    optimizer = config.get_optimizer_preset().build(policy.get_optim_params())
    batch = {
        CAMERA: torch.rand(count, seen, *picture),
        "observation.state": torch.rand(count, seen, 14),
        "action": torch.rand(count, config.horizon, 14),
        "action_is_pad": torch.zeros(count, config.horizon, dtype=torch.bool),
    }

    def update() -> None:
        policy(batch)[0].backward()
        torch.nn.utils.clip_grad_norm_(policy.parameters(), 10)
        optimizer.step()
        optimizer.zero_grad()

    def chunk() -> None:
        policy.reset()
        policy.select_action({key: batch[key][:1, 0] for key in config.input_features})

    update_seconds = median_seconds(update, 1, updates)
    policy.eval()
    return {
        "torch": torch.__version__,
        "weights": sum(weight.numel() for weight in policy.parameters()),
        "samples_per_second": round(count / update_seconds, 2),
        "chunk_ms": round(1000 * median_seconds(chunk, 1, CHUNKS), 1),
    }


def widened(settings, size: tuple[int, int], weights: int):
    """The settings with the U-Net, of the same proportions, that brings the policy nearest to so many weights."""
    import torch

    from compsim.models.policy import DiffusionPolicy

    def miss(each) -> int:
        policy = DiffusionPolicy(each, 2, size, 10)
        return abs(sum(weight.numel() for weight in policy.parameters()) - weights)

    first = settings.unet[0]
    options = [
        settings.replace(unet=tuple(wider * width // first for width in settings.unet))
        for wider in range(first, 2 * first, 8)
    ]
    with torch.device("meta"):
        return min(options, key=miss)


def compare(python: Path, size: tuple[int, int], batch: int, updates: int, threads: int) -> dict:
    import torch

    from compsim.bench.policy import measure_policy
    from compsim.core.config import make_config

    on_a_cpu = {"batch": batch, "parts": 1, "needs_gpu": False}
    settings = make_config({"preset": "paper", "policy": {"training": on_a_cpu}}).policy
    asked = json.dumps([settings.model_dump(mode="json"), size, updates, threads])
    answer = subprocess.check_output([python, __file__, "--as-lerobot", asked], text=True)
    theirs = json.loads(answer.splitlines()[-1])
    rows = {LEROBOT.replace("==", " "): theirs}
    equal = widened(settings.replace(run=1), size, theirs["weights"])
    for name, each in {"compsim": settings, "compsim, equal weights, run 1": equal}.items():
        figures = measure_policy(each, size, updates, CHUNKS, threads)
        rows[name] = {"torch": torch.__version__} | {
            key: figures[key] for key in ("weights", "samples_per_second", "chunk_ms")
        }
    return {"size": size, "batch": batch, "policies": rows}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--out", type=Path, help="also write the figures to this JSON file")
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    parser.add_argument("--env", type=Path, default=Path(__file__).resolve().parents[1] / ".venv-lerobot")
    parser.add_argument("--as-lerobot", type=json.loads, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.as_lerobot:
        return print(json.dumps(as_lerobot(*options.as_lerobot)))
    os.environ["CUDA_VISIBLE_DEVICES"] = ""
    from compsim.core.files import stamp, write_json

    python = set_up(options.env)
    inputs = [compare(python, *each, options.threads) for each in INPUTS]
    figures = stamp("lerobot-benchmark", 1, {"device": "cpu", "threads": options.threads, "inputs": inputs})
    if options.out:
        write_json(options.out, figures)
    print(json.dumps(figures, indent=1))


if __name__ == "__main__":
    main()
