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

# conda-forge's Quarto finds its parts through variables that its activation scripts set.
ACTIVATE = 'for script in "$CONDA_PREFIX"/etc/conda/activate.d/*.sh; do . "$script"; done'


async def install_quarto(prefix: Path) -> None:
    machine = rattler.VirtualPackage.detect()
    packages = await rattler.solve(["conda-forge"], ["quarto>=1.6,<2"], virtual_packages=machine)
    await rattler.install(packages, prefix, show_progress=False)


def run_with_quarto(command: str) -> int:
    if shutil.which("quarto"):
        return subprocess.run([command]).returncode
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
    return subprocess.run(["bash", "-c", f"{ACTIVATE}; {command}"], env=env).returncode


def keep_pages_apart(processed: Path) -> None:
    """nbdev drops a chapter's number from its page's name. Put it back where a module's page has that name."""
    for chapter in processed.glob("[0-9][0-9]_*.ipynb"):
        name = chapter.stem.partition("_")[2]
        if (processed / f"{name}.ipynb").exists():
            text = chapter.read_text(encoding="utf-8")
            text = text.replace(f"output-file: {name}.html", f"output-file: {chapter.stem}.html")
            chapter.write_text(text, encoding="utf-8")


def build() -> int:
    if status := run_with_quarto("nbdev_readme"):  # this also prepares every notebook, in _proc
        return status
    keep_pages_apart(Path("_proc"))
    return run_with_quarto("nbdev_docs")


def main() -> int:
    os.chdir(Path(__file__).resolve().parent.parent)
    status, readme = build(), Path("README.md")
    # Links in nbs/index.ipynb are relative to nbs/, and the README lies one folder up.
    text = re.sub(r"\]\((?!https?:|#|nbs/)(?:\./)?", "](nbs/", readme.read_text(encoding="utf-8"))
    readme.write_text(text, encoding="utf-8")
    return status


if __name__ == "__main__":
    sys.exit(main())
