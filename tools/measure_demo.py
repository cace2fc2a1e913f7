"""`make bench-demo`: the demo of an earlier commit and then of this tree, with their time, memory and successes.

    measure_demo.py WORK [--against COMMIT] [--task TASK] [--preset PRESET]

Run it on a quiet Linux machine. Each demo starts afresh in a new folder in WORK, from a copy of its code, with this
environment's packages. A short demo comes first, so that neither pays for fetching the renderer or the scores' weights.
"""

import argparse
import compileall
import os
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from typing import Any

from compsim.app.provenance import code_commit
from compsim.core.files import read_json, stamp, write_json

ROOT = Path(__file__).resolve().parent.parent
RELEASE = "bee9f6f"
SAMPLE_SECONDS = 0.5
PARENT, RESIDENT_PAGES = 1, 21  # among the fields of /proc/PID/stat that follow the name
NOT_INHERITED = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "LP_NUM_THREADS",
    "COMPSIM_IN_PROCESS",
    "COMPSIM_JUDGES",
)


def copy_code(commit: str | None, folder: Path) -> Path:
    """The package as it was at a commit, or as it is, compiled as an installation would be."""
    folder.mkdir()
    if commit:
        archive = subprocess.run(["git", "archive", commit, "compsim"], cwd=ROOT, stdout=subprocess.PIPE)
        if archive.returncode:
            sys.exit(f"This clone has no commit {commit} with the package. Give another with --against.")
        subprocess.run(["tar", "-x"], input=archive.stdout, cwd=folder, check=True)
    else:
        shutil.copytree(ROOT / "compsim", folder / "compsim", ignore=shutil.ignore_patterns("__pycache__"))
    compileall.compile_dir(folder, quiet=1)
    return folder


def resident_megabytes(process: int) -> float:
    """Of a process and all its descendants. Libraries that they share count once for each."""
    children, pages = defaultdict[int, list[int]](list), dict[int, int]()
    for path in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError, IndexError):  # it has just ended
            fields, number = path.read_text().rpartition(")")[2].split(), int(path.parent.name)
            children[int(fields[PARENT])].append(number)
            pages[number] = int(fields[RESIDENT_PAGES])

    def total(member: int) -> int:
        return pages.get(member, 0) + sum(map(total, children[member]))

    return total(process) * resource.getpagesize() / 2**20


def demo(code: Path, out: Path, task: str, preset: str) -> dict[str, Any]:
    """Run one demo, from its command's start to its exit."""
    environment = {name: value for name, value in os.environ.items() if name not in NOT_INHERITED}
    command = [sys.executable, "-c", "from compsim.cli.main import main; main()"]
    command += ["demo", str(out), "--task", task, "--preset", preset]
    start, peak = time.monotonic(), 0.0
    with subprocess.Popen(
        command, cwd=code, env=environment | {"PYTHONPATH": str(code)}, stdout=subprocess.DEVNULL
    ) as process:
        while process.poll() is None:
            peak = max(peak, resident_megabytes(process.pid))
            with suppress(subprocess.TimeoutExpired):
                process.wait(SAMPLE_SECONDS)
    seconds = time.monotonic() - start
    if process.returncode:
        sys.exit(f"The demo in {out} failed. Its message is above.")
    results = read_json(out / "results.json")
    splits = [split for regime in results["policy"].values() for split in regime.values()]
    return {
        "seconds": round(seconds, 1),
        "peak_mb": round(peak),
        "successes": sum(split["successes"] for split in splits),
        "trials": sum(split["trials"] for split in splits),
        "policy": results["policy"],
        "stage_seconds": results["stage_seconds"],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("work", type=Path)
    parser.add_argument("--against", default=RELEASE, help="the earlier commit")
    parser.add_argument("--task", default="move_card_away")
    parser.add_argument("--preset", default="cpu")
    parser.add_argument("--results", type=Path, default=ROOT / "data/results/demo_speed.json")
    options = parser.parse_args()
    if sys.platform != "linux":
        sys.exit("Memory is read from /proc. Run this on Linux.")
    options.work.mkdir(parents=True, exist_ok=True)
    work = Path(tempfile.mkdtemp(prefix="demo-", dir=options.work)).resolve()
    with tempfile.TemporaryDirectory() as scratch:
        earlier = copy_code(options.against, Path(scratch, "earlier"))
        current = copy_code(None, Path(scratch, "current"))
        demo(current, Path(scratch, "warming"), options.task, "smoke")
        before = {"commit": options.against, **demo(earlier, work / "earlier", options.task, options.preset)}
        now = {"commit": code_commit(ROOT), **demo(current, work / "current", options.task, options.preset)}
    about = {"task": options.task, "preset": options.preset, "cores": len(os.sched_getaffinity(0))}
    ratio = round(now["seconds"] / before["seconds"], 3)
    figures = {**about, "earlier": before, "current": now, "time_ratio": ratio}
    write_json(options.results, stamp("demo-measurement", 1, figures))
    for each in before, now:
        print("{commit}: {seconds} s, {peak_mb} MB, {successes} of {trials} trials".format(**each))
    print(f"The time is {ratio} of what it was. The workspaces are in {work}.")


if __name__ == "__main__":
    main()
