"""`make chapters`: run chapters as a reader would, `slow` cells too, and store their outputs.

    run_chapters.py [NUMBER ...]

They use the tutorial's workspace, so stages that it holds are not run again. A chapter that fails is left as it was.
"""

import argparse
import os
import sys
import time
from contextlib import chdir
from pathlib import Path

from execnb.nbio import NbCell, read_nb, write_nb
from execnb.shell import CaptureShell
from nbdev.clean import clean_nb

NOTEBOOKS = Path(__file__).resolve().parent.parent / "nbs"


def is_skipped(cell: NbCell) -> bool:
    """Prose, and the widgets, which only JupyterLab can show."""
    return bool(cell.cell_type != "code" or "#| eval: false" in cell.source)


def run_chapter(path: Path) -> None:
    notebook = read_nb(path)
    for cell in notebook.cells:
        if not is_skipped(cell):
            cell.outputs = []
    with chdir(NOTEBOOKS):
        shell = CaptureShell(path)
        try:
            shell.run_all(notebook, exc_stop=True, preproc=is_skipped)
        except Exception:
            sys.exit(shell.prettytb(fname=path))
    clean_nb(notebook, allowed_cell_metadata_keys=["jupyter"])
    write_nb(notebook, path)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("numbers", nargs="*", type=int, default=range(1, 9))
    numbers = parser.parse_args().numbers
    paths = {int(path.name[:2]): path for path in NOTEBOOKS.glob("0[1-9]_*.ipynb")}
    if unknown := set(numbers) - paths.keys():
        parser.error(f"There is no chapter {min(unknown)}. Give numbers from 1 to {max(paths)}.")
    os.environ["COMPSIM_QUIET"] = "1"  # no progress bar is stored
    for number in numbers:
        started = time.monotonic()
        run_chapter(paths[number])
        print(f"{paths[number].name}: {time.monotonic() - started:.0f} s", flush=True)


if __name__ == "__main__":
    main()
