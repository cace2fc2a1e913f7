"""Install the committed compsim from a wheel and from a git URL, and run its demo outside the clone.

    .venv/bin/python tools/check_install.py [--preset smoke]

Each gets an empty environment and an empty cache, so the renderer is fetched too. Only torch's version is pinned.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def build_wheel(work: Path) -> Path:
    subprocess.run(["git", "clone", "--quiet", ROOT, work / "clone"], check=True)
    pip = [sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps"]
    subprocess.run([*pip, "--wheel-dir", work / "wheels", work / "clone"], check=True)
    return next((work / "wheels").glob("compsim-*.whl"))


def demo_from(source: str, folder: Path, preset: str) -> dict:
    venv.create(folder / "env", with_pip=True, symlinks=True)
    programs = folder / "env/bin"
    env = {key: value for key, value in os.environ.items() if not key.startswith(("PYTHONPATH", "COMPSIM_"))}
    env["COMPSIM_CACHE"] = str(folder / "cache")
    torch = re.findall(r"(?m)^torch==\S+", (ROOT / "constraints.txt").read_text())
    subprocess.run(
        [programs / "pip", "install", "--quiet", "--no-compile", *torch, source], check=True, env=env
    )
    demo = [programs / "compsim", "demo", "my demo", "--preset", preset, "--json"]
    results = json.loads(subprocess.check_output(demo, cwd=folder, env=env))
    if not (folder / "my demo/report.html").stat().st_size:
        sys.exit("FAILED: the report is empty")
    return results["policy"]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--preset", default="smoke")
    preset = parser.parse_args().preset
    with tempfile.TemporaryDirectory() as work:
        for source in (str(build_wheel(Path(work))), f"git+{ROOT.as_uri()}"):
            with tempfile.TemporaryDirectory() as folder:
                print(f"From {source}: {demo_from(source, Path(folder), preset)}", flush=True)


if __name__ == "__main__":
    main()
