"""`make bench-baselines` and `make bench-policy`: policies of several kinds and seeds, each rehearsed and then tried.

    measure_policy.py WORK CASE ...

A case is LAB/KIND or LAB/KIND/SEED, or the name of a group of them:

    baselines   in the MuJoCo lab, `ours` beside `demonstrations`, `raw`, `randomized` and `composite`
    growth      there, `ours`, `raw` and `demonstrations` from 3, 6 and 12 recordings
    rehearsal   strong policies and weak ones, to see how well a rehearsal foretells the trials

A lab is a stand-in setting such as `stack_blocks_two`, or a MuJoCo lab such as `coaster-0`, which `compsim run` works
out from its recordings. `coaster-0-first3` is the same from three of them. WORK is shared with `measure_run.py`.
Each case writes one file of results, and is skipped if that is there. A stopped measurement continues.
Two commands may run at once on different labs. The MuJoCo lab needs COMPSIM_REFERENCE_DATA.
"""

import argparse
import json
import subprocess
from pathlib import Path
from typing import NamedTuple

from measure_run import MUJOCO_TRIALS, TOOLS, Figures, mujoco_run, mujoco_trials

from compsim.app.provenance import code_commit
from compsim.core.errors import CompsimError, choose
from compsim.core.files import stamp, write_json
from compsim.core.workspace import Workspace
from compsim.metrics.success import tally
from compsim.models.rounds import round_scores
from compsim.pipeline import RUN_REGIME, Pipeline
from compsim.tasks.registry import TASKS, get_task

RIG_SEED = 7  # the policy was tuned on 5
MUJOCO_TASKS = ("tray", "coaster")
BAD_INPUT = 2  # compsim's exit status


class Kind(NamedTuple):
    """How a policy is trained. Unless it is weakened, it has the lab's own updates, rounds and rehearsals."""

    regime: str  # in a MuJoCo lab
    stand_in_regime: str
    steps: int | None = None  # weakens it to one round of so many updates
    find: bool = True


KINDS = {
    "ours": Kind(RUN_REGIME, "real10_pseudo200"),
    "demonstrations": Kind("real", "real10"),
    "raw": Kind("real_sim", "real10_sim200"),
    "randomized": Kind("real_randomized", "real10_randomized200"),
    "composite": Kind("real_composite", "real10_composite200"),
    "encoder": Kind(RUN_REGIME, "real10_pseudo200", steps=2000, find=False),
    "brief": Kind(RUN_REGIME, "real10_pseudo200", steps=150),
    "real-only": Kind("real10", "real10", steps=1000),
}
COMPARED = [name for name, kind in KINDS.items() if not kind.steps]
COASTERS = [f"coaster-{seed}" for seed in range(3)]
HARDEST = ("stack_blocks_two", "handover_bottle:cluttered")
GROUPS = {
    "baselines": [f"{lab}/{kind}" for lab in COASTERS for kind in COMPARED],
    "growth": [
        f"{lab}{fewer}/{kind}"
        for lab in COASTERS
        for fewer in ("", "-first3", "-first6")
        for kind in ("ours", "raw", "demonstrations")
    ],
    "rehearsal": [
        *(f"{lab}/ours/{seed}" for lab in HARDEST for seed in range(3)),
        *("stack_blocks_two/encoder", "handover_bottle:cluttered/brief", "coaster-0/encoder"),
        *("coaster-1/brief", "coaster-1/real-only", "tray-0/real-only", "tray-0/brief", "tray-1/brief"),
    ],
}


class Case(NamedTuple):
    lab: str
    kind: str
    seed: int

    @classmethod
    def parse(cls, text: str) -> "Case":
        lab, _, rest = text.partition("/")
        kind, _, seed = rest.partition("/")
        if not kind or not (seed or "0").isdigit():
            raise CompsimError(f"{text!r} is no case. Give LAB/KIND, LAB/KIND/SEED or {', '.join(GROUPS)}.")
        choose(kind, KINDS, "kind")
        if lab.partition("-")[0] not in MUJOCO_TASKS:
            get_task(lab)
        return cls(lab, kind, int(seed or 0))

    @property
    def is_stand_in(self) -> bool:
        return self.lab.partition(":")[0] in TASKS

    @property
    def file(self) -> str:
        return f"{self.lab.replace(':', '-')}-{self.kind}-seed{self.seed}.json"


def opened(case: Case, work: Path, preset: str | None, workers: int) -> Pipeline | str:
    """The case's lab, or what `compsim run` said if it stopped there."""
    if case.is_stand_in:
        root = work / f"{case.lab.replace(':', '-')}-{RIG_SEED}"
        return Pipeline(Workspace(root, task=case.lab, rig_seed=RIG_SEED, preset=preset), workers)
    workspace = Workspace(work / case.lab, preset=preset)
    try:
        mujoco_run(case.lab, work, workers)
    except subprocess.CalledProcessError as failure:
        report = workspace.root / "results.json"
        if failure.returncode != BAD_INPUT or not report.exists():
            raise
        if not (error := json.loads(report.read_text()).get("error")):
            raise
        return str(error).replace(f"{work}/", "")
    return Pipeline(workspace, workers)


def varied(lab: Pipeline, case: Case) -> Pipeline:
    """The lab with the case's policy settings."""
    kind = KINDS[case.kind]
    if not (kind.steps or case.seed):
        return lab
    usual = lab.policy_settings
    training = usual.training.replace(seed=case.seed, steps=kind.steps or usual.training.steps)
    settings = usual.replace(training=training, find=kind.find, rounds=1 if kind.steps else usual.rounds)
    return lab.variant(f"{case.kind}-seed{case.seed}", settings)


def measure(usual: Pipeline, case: Case) -> Figures:
    kind = KINDS[case.kind]
    regime = kind.stand_in_regime if case.is_stand_in else kind.regime
    real, generated = usual.regime_data(regime)
    lab = varied(usual, case)
    policy = lab.policy(regime)
    settings = lab.policy_settings
    figures = {
        "data": {"real": len(real), "generated": len(generated)},
        "budget": {"steps": settings.training.steps, "rounds": settings.rounds},
        "rounds": [score.model_dump() for score in round_scores(policy.parent)],
        "rehearsal": tally(lab.rehearsal(regime))["whole"],
    }
    if case.is_stand_in:
        return figures | tally(lab.trials(regime))
    count = min(MUJOCO_TRIALS, lab.config.trials)
    return figures | {split: mujoco_trials(case.lab, policy, split, count) for split in ("in_domain", "ood")}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("work", type=Path)
    parser.add_argument("cases", nargs="+")
    parser.add_argument("--results", type=Path, default=TOOLS.parent / "data/results/policy")
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--preset")
    options = parser.parse_args()
    try:
        cases = [Case.parse(text) for name in options.cases for text in GROUPS.get(name, [name])]
    except CompsimError as error:
        parser.error(str(error))
    labs: dict[str, Pipeline | str] = {}
    for case in cases:
        if (path := options.results / case.file).exists():
            continue
        if case.lab not in labs:
            labs[case.lab] = opened(case, options.work, options.preset, options.workers)
        lab = labs[case.lab]
        figures = case._asdict() | {
            "evidence": "stand-in" if case.is_stand_in else "MuJoCo lab",
            "commit": code_commit(),
            **({"stopped": lab} if isinstance(lab, str) else measure(lab, case)),
        }
        write_json(path, stamp("policy-measurement", 1, figures))
        print(json.dumps(figures), flush=True)


if __name__ == "__main__":
    main()
