"""`make docs`: build the site and README.md, fetching Quarto from conda-forge if the machine lacks it."""

import asyncio
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import rattler

from compsim.core.files import cache_folder

BUILD = "nbdev_readme && nbdev_docs"
# conda-forge's Quarto finds its parts through variables that its activation scripts set.
ACTIVATE = 'for script in "$CONDA_PREFIX"/etc/conda/activate.d/*.sh; do . "$script"; done'


async def install_quarto(prefix: Path) -> None:
    machine = rattler.VirtualPackage.detect()
    packages = await rattler.solve(["conda-forge"], ["quarto>=1.6,<2"], virtual_packages=machine)
    await rattler.install(packages, prefix, show_progress=False)


def build() -> int:
    if shutil.which("quarto"):
        return subprocess.run(["bash", "-c", BUILD]).returncode
    prefix = cache_folder() / "quarto"
    if not (prefix / "ready").exists():
        print(f"Fetching Quarto from conda-forge into {prefix} (about 500 MB on disk).", flush=True)
        asyncio.run(install_quarto(prefix))
        (prefix / "ready").touch()
    env = {
        **os.environ,
        "CONDA_PREFIX": str(prefix),
        "PATH": f"{os.environ['PATH']}{os.pathsep}{prefix / 'bin'}",
    }
    return subprocess.run(["bash", "-c", f"{ACTIVATE}; {BUILD}"], env=env).returncode


def main() -> int:
    os.chdir(Path(__file__).resolve().parent.parent)
    status, readme = build(), Path("README.md")
    # Links in nbs/index.ipynb are relative to nbs/, and the README lies one folder up.
    text = re.sub(r"\]\((?!https?:|#|nbs/)(?:\./)?", "](nbs/", readme.read_text(encoding="utf-8"))
    readme.write_text(text, encoding="utf-8")
    return status


if __name__ == "__main__":
    sys.exit(main())
