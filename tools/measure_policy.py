"""`make bench-policy`: policies of several seeds and kinds, each rehearsed and then tried.

    measure_policy.py WORK [LAB/KIND ...]

A lab is a stand-in setting such as `stack_blocks_two`, or a MuJoCo lab such as `coaster-0` that `measure_run.py` has
left in WORK. A kind is `seed0`, `seed1` or `seed2` for the usual policy, or one of the weaker ones below.
A stopped measurement continues. Each case writes one file of results.
"""

import argparse
import functools
import json
import sys
from pathlib import Path
from typing import Any, cast

from measure_run import TOOLS, Figures, output_of

from compsim.core.files import stamp, write_json
from compsim.core.workspace import Workspace
from compsim.dp_training import train_policy
from compsim.metrics.success import Trial
from compsim.models.rounds import round_scores
from compsim.pipeline import RUN_REGIME, Pipeline
from compsim.real_eval import evaluate
from compsim.rigs.registry import simulated_rig

RIG_SEED = 7  # the policy was tuned on 5
WEAKER: dict[str, dict[str, Any]] = {
    "encoder": {"find": False},  # one round, with no finder
    "brief": {"steps": 150},
    "real-only": {"steps": 1000, "regime": "real10"},
}
STAND_IN = ("stack_blocks_two", "handover_bottle:cluttered")
CASES = [
    *(f"{lab}/seed{seed}" for lab in STAND_IN for seed in range(3)),
    *("stack_blocks_two/encoder", "handover_bottle:cluttered/brief", "coaster-0/encoder", "coaster-1/brief"),
    *("coaster-1/real-only", "tray-0/real-only", "tray-0/brief", "tray-1/brief"),
]


def count(trials: list[Trial]) -> Figures:
    return {"successes": sum(trial.success for trial in trials), "trials": len(trials)}


def trained(lab: Pipeline, kind: str, out: Path) -> Path:
    changes = WEAKER.get(kind, {})
    usual = RUN_REGIME if lab.findings else "real10_pseudo200"
    job = cast(functools.partial[Path], lab.policy_job(changes.get("regime", usual), lab.workers))
    real, generated, _, settings, size, _ = job.args
    seed = 0 if changes else int(kind.removeprefix("seed"))
    training = settings.training.replace(seed=seed, steps=changes.get("steps", settings.training.steps))
    settings = settings.replace(training=training, find=changes.get("find", True))
    options = job.keywords | ({"judge": None} if changes else {})
    return train_policy(real, generated, out, settings, size, **options)


def measure(name: str, kind: str, work: Path, workers: int) -> Figures:
    is_stand_in = name in STAND_IN
    root = work / f"{name.replace(':', '-')}-{RIG_SEED}" if is_stand_in else work / name
    lab = Pipeline(Workspace(root, task=name, rig_seed=RIG_SEED) if is_stand_in else Workspace(root), workers)
    out = root / "measured" / kind
    policy = trained(lab, kind, out / "policy")
    twin = lab.rehearsal_rig()
    rehearsed = evaluate(policy, twin, lab.task, out / "rehearsal", 30, ["whole"], "rehearsal", workers)
    figures = {"lab": name, "kind": kind, "rehearsal": count(rehearsed)}
    figures["rounds"] = [score.model_dump() for score in round_scores(policy.parent)]
    if not is_stand_in:
        task, _, seed = name.rpartition("-")
        words = "trials", policy, "--split", "ood", "--task", task, "--seed", seed
        tried = output_of(sys.executable, TOOLS / "mujoco_lab.py", *words)
        return figures | {
            "evidence": "MuJoCo lab",
            "ood": {"successes": tried["successes"], "trials": tried["count"]},
        }
    rig = simulated_rig(lab.config, lab.task, lab.twin())
    for split in ("ood",) if kind in WEAKER else ("in_domain", "ood"):
        figures[split] = count(evaluate(policy, rig, lab.task, out / "trials", 30, [split], workers=workers))
    return figures | {"evidence": "stand-in"}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("work", type=Path)
    parser.add_argument("cases", nargs="*", default=CASES)
    parser.add_argument("--results", type=Path, default=TOOLS.parent / "data/results/policy")
    parser.add_argument("--workers", type=int, default=2)
    options = parser.parse_args()
    for case in options.cases:
        name, kind = case.split("/")
        figures = measure(name, kind, options.work, options.workers)
        path = options.results / f"{name.replace(':', '-')}-{kind}.json"
        write_json(path, stamp("policy-measurement", 1, figures))
        print(json.dumps(figures), flush=True)


if __name__ == "__main__":
    main()
