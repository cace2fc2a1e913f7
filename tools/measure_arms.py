"""`make bench-arms`: a block-placing task with other arms, from its program to a policy's trials on the stand-in.

    measure_arms.py WORK [ARM ...]

It needs COMPSIM_REFERENCE_DATA for the URDFs. A stopped measurement continues. Each arm writes one file of results.
"""

import argparse
import json
import os
from pathlib import Path

from measure_run import TOOLS, Figures

from compsim import Pipeline, StandInRig, Workspace
from compsim.bench.any_arm import block_lab, measure_arm
from compsim.core.files import stamp, write_json
from compsim.data.pairs import kept_pairs
from compsim.metrics.success import tally
from compsim.tasks.task_file import save_task

URDFS = {"so101": "so101-urdf/so101_new_calib.urdf", "franka": "franka-urdf/panda.urdf"}
REGIME = "real10_pseudo200"


def measure(name: str, work: Path, workers: int) -> Figures:
    urdf = Path(os.environ["COMPSIM_REFERENCE_DATA"], URDFS[name])
    layout, task = block_lab(urdf)
    workspace = Workspace(work / name, task=str(save_task(work.resolve() / f"{name}.yaml", task)))
    config = workspace.config
    rig = StandInRig(config.rig_seed, config.camera_size, config.fps, task.objects, task.background, layout)
    lab = Pipeline(workspace, workers, rig)
    return {
        "evidence": "stand-in",
        "generated": measure_arm(urdf),
        "pairs_kept": len(kept_pairs(lab.pairs())),
        "demonstrations": len(lab.demonstrations()),
        "rehearsal": tally(lab.rehearsal(REGIME))["whole"],
        **tally(lab.trials(REGIME)),
    }


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("work", type=Path)
    parser.add_argument("arms", nargs="*", default=list(URDFS))
    parser.add_argument("--results", type=Path, default=TOOLS.parent / "data/results/arms")
    parser.add_argument("--workers", type=int, default=2)
    options = parser.parse_args()
    for name in options.arms:
        figures = measure(name, options.work, options.workers)
        write_json(options.results / f"{name}.json", stamp("arm-measurement", 1, figures))
        print(name, json.dumps(figures), flush=True)


if __name__ == "__main__":
    main()
