"""`make bench-aim`: the paper's claim on real pictures. Where does each policy aim, in a held-out episode's first frame?

    measure_aim.py WORK [CASE ...]

A case is a run of the real Franka, such as `franka-exterior_1`, that `measure_run.py` has left in WORK. The
demonstrations of its task are held out in turn, half at a time, from the neural simulator and from the policies.
The twin and the generated episodes are the run's own, and are the same for every policy.
A stopped measurement continues. Each case writes one file of results.
"""

import argparse
import json
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
from measure_run import TOOLS, Figures

from compsim.core.files import stamp, write_json
from compsim.core.geometry import Array
from compsim.core.workspace import Workspace
from compsim.data.episode import Episode, load_episode
from compsim.data.grasps import find_grasps
from compsim.data.pairs import load_pairs, save_pairs
from compsim.dp_training import train_policy
from compsim.models.policy import DiffusionPolicy
from compsim.pipeline import RUN_REGIME, Pipeline
from compsim.pseudo_real import convert
from compsim.sim.twin import Arm, load_twin, save_twin
from compsim.sim2real import train_sim2real

FOLDS = 2
CLOSING = 0.12  # by which a command must fall below the widest so far
LONGEST = 2  # times the real episode's length


def real_grasp(episode: Episode, arm: Arm) -> Array:
    return np.asarray(arm.tip_to_world(episode.state[find_grasps(episode)[0].closed])[:3, 3])


def aim(policy: DiffusionPolicy, episode: Episode, arm: Arm) -> tuple[Array, bool]:
    """Where the fingertips close, and whether they do; if not, where they are lowest. The picture never changes."""
    settings = policy.settings
    frames = [episode.frames[0]] * settings.frames
    states = [episode.state[0]] * settings.observation_steps
    while len(states) < LONGEST * len(episode):
        states += list(policy.act(frames, states[-settings.observation_steps :], seed=len(states)))
    grippers = np.array(states)[:, -1].clip(0, 1)
    closing = np.flatnonzero(grippers < np.maximum.accumulate(grippers) - CLOSING)
    tips = arm.tip_to_world(np.array(states))[:, :3, 3]
    return tips[closing[0] if len(closing) else tips[:, 2].argmin()], bool(len(closing))


def pairs_without(pairs: Path, names: list[str], out: Path) -> Path:
    if not out.exists():
        partial = shutil.copytree(pairs, out.with_suffix(".partial"), dirs_exist_ok=True)
        held = [
            replace(pair, problem="Held out.") if pair.name in names else pair for pair in load_pairs(pairs)
        ]
        save_pairs(partial, held)
        save_twin(partial / "twin.yaml", load_twin(pairs / "twin.yaml"))  # whose paths are relative
        partial.rename(out)
    return out


def fold(lab: Pipeline, held: list[Path], kept: list[Path], out: Path) -> dict[str, Figures]:
    """For each held-out episode, each regime's miss across the desk."""
    pairs = pairs_without(lab.pairs(), [path.name for path in held], out / "pairs")
    simulator = train_sim2real(pairs, out / "sim2real", lab.config.sim2real)
    pseudo_real = convert(simulator, lab.generated(), out / "pseudo_real", None, lab.workers, lab.limits)
    raw = [lab.workspace.generated / path.name for path in pseudo_real]
    real = [pairs / "real" / path.name for path in kept]
    arm, size = lab.twin().arms[0], load_episode(real[0], pictures=False).size
    episodes = {path.stem: load_episode(path) for path in held}
    middle = np.mean([real_grasp(load_episode(path, pictures=False), arm) for path in kept], axis=0)

    def miss(point: Array, episode: Episode) -> int:
        return round(1000 * float(np.linalg.norm((point - real_grasp(episode, arm))[:2])))

    found = {name: {"mean grasp": {"miss_mm": miss(middle, each)}} for name, each in episodes.items()}
    for regime, generated in {"demonstrations": [], "raw": raw, "pseudo-real": pseudo_real}.items():
        trained = train_policy(
            real, generated, out / "policies" / regime, lab.policy_settings, size, pairs=pairs
        )
        policy = DiffusionPolicy.load(trained)
        for name, episode in episodes.items():
            point, closes = aim(policy, episode, arm)
            found[name][regime] = {"miss_mm": miss(point, episode), "closes": closes}
    return found


def measure(root: Path, workers: int) -> Figures:
    lab = Pipeline(Workspace(root), workers)
    real, _ = lab.regime_data(RUN_REGIME)
    episodes = dict[str, Figures]()
    for index in range(FOLDS):
        held = real[index::FOLDS]
        episodes |= fold(lab, held, [path for path in real if path not in held], root / "aim" / str(index))
        print(json.dumps(episodes), flush=True)
    return {"evidence": "real", "episodes": dict(sorted(episodes.items()))}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("work", type=Path)
    parser.add_argument("cases", nargs="*", default=["franka-exterior_1"])
    parser.add_argument("--results", type=Path, default=TOOLS.parent / "data/results/aim")
    parser.add_argument("--workers", type=int, default=2)
    options = parser.parse_args()
    for name in options.cases:
        figures = measure(options.work / name, options.workers)
        write_json(options.results / f"{name}.json", stamp("aim-measurement", 1, figures))


if __name__ == "__main__":
    main()
