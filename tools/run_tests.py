"""`make test`: the notebooks and the static checks, ending in one line that counts them."""

import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
DEADLINE_SECONDS = 40 * 60
# The notebooks pass without these, but more slowly: every core is busy with a notebook already.
QUICK = {"COMPSIM_QUIET": "1", "COMPSIM_IN_PROCESS": "1", "COMPSIM_JUDGES": "none"}
# Their seeded results are a CPU's. `compsim bench gpu` checks a card against the CPU.
NO_CARD = {"CUDA_VISIBLE_DEVICES": ""}


def folders(scratch: str) -> dict[str, str]:
    """Where the notebooks write, and where the chapters share their first three stages."""
    return {"TMPDIR": scratch, "COMPSIM_TEST_PAIRS": str(Path(scratch, "paired"))}


def notebook_results() -> list[bool]:
    """One outcome per notebook. `nbdev_test` has no count and no deadline, so both are added here."""
    expected = [path for path in (ROOT / "nbs").rglob("*.ipynb") if ".ipynb_checkpoints" not in path.parts]
    threads = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "LP_NUM_THREADS"], "1")
    with (
        tempfile.TemporaryDirectory() as scratch,
        subprocess.Popen(
            ["nbdev_test", "--do_print", "--timing"],
            env={**threads, **os.environ, **QUICK, **NO_CARD, "PYTHONUNBUFFERED": "1", **folders(scratch)},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
        ) as run,
    ):
        try:
            output, _ = run.communicate(timeout=DEADLINE_SECONDS)
        except (subprocess.TimeoutExpired, KeyboardInterrupt):
            os.killpg(run.pid, signal.SIGKILL)
            output, _ = run.communicate()
    print(re.sub(r"(?m)^(Starting|- Completed) .*\n|^.*: \d secs\n", "", output).rstrip())
    unfinished = [path for path in expected if f"- Completed {path}" not in output]
    for path in unfinished:
        print(f"Did not finish: {path.relative_to(ROOT)}")
    listed = output.partition("nbdev Tests Failed On The Following Notebooks:")[2].count(".ipynb")
    if run.returncode and not listed:  # it was stopped or crashed, and never said which notebooks passed
        return [False] * len(expected)
    return [index >= listed + len(unfinished) for index in range(len(expected))]


def modules(root: Path) -> dict[Path, bytes]:
    return {path.relative_to(root): path.read_bytes() for path in (root / "compsim").rglob("*.py")}


def exports_match() -> bool:
    """Export into an empty folder, which also shows up a module whose notebook is gone."""
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(ROOT / "nbs", Path(folder, "nbs"))
        shutil.copy(ROOT / "settings.ini", folder)
        exported = subprocess.run(["nbdev_export"], cwd=folder).returncode == 0
        fresh, committed = modules(Path(folder)), modules(ROOT)
    stale = sorted(path for path in fresh | committed if fresh.get(path) != committed.get(path))
    for path in stale:
        print(f"{path} does not match its notebook. Run `make export`; delete it if its notebook is gone.")
    return exported and not stale


def passes(*command: str) -> bool:
    print("$", *command, flush=True)
    return subprocess.run(command).returncode == 0


def main() -> int:
    os.chdir(ROOT)
    results = [
        passes("ruff", "check", "."),
        passes("ruff", "format", "--check", "nbs", "tools", "setup.py"),
        passes("mypy"),
        exports_match(),
    ]
    print("$ nbdev_test  (several minutes; notebooks that take 10 s or more are listed)", flush=True)
    results += notebook_results()
    if not os.environ.get("COMPSIM_REFERENCE_DATA"):
        print(
            "COMPSIM_REFERENCE_DATA is not set, so the cells that read other people's real data did not run."
        )
    print(f"{results.count(True)} passed, {results.count(False)} failed")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
