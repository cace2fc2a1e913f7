"""Package metadata, read from nbdev's settings.ini."""

from configparser import ConfigParser
from pathlib import Path

from setuptools import find_packages, setup

here = Path(__file__).parent
parser = ConfigParser(delimiters=["="])
parser.read(here / "settings.ini", encoding="utf-8")
settings = parser["DEFAULT"]
notebooks = settings["notebook_requirements"].split()

setup(
    name=settings["lib_name"],
    version=settings["version"],
    description=settings["description"],
    long_description=(here / "README.md").read_text(encoding="utf-8"),
    long_description_content_type="text/markdown",
    author=settings["author"],
    keywords=settings["keywords"],
    license="Apache-2.0",
    python_requires=">=" + settings["min_python"],
    packages=find_packages(include=["compsim", "compsim.*"], exclude=["compsim.testing"]),
    install_requires=settings["requirements"].split(),
    extras_require={
        "notebooks": notebooks,
        "dev": notebooks + settings["dev_requirements"].split(),
        **{extra: settings[f"{extra}_requirements"].split() for extra in ("ray", "pretrained", "metrics")},
    },
    entry_points={"console_scripts": settings["console_scripts"].split()},
)
