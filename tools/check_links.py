"""Find links in the built site and in README.md that lead to no file, or to no place in it."""

import functools
import re
import sys
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote, urlsplit


class Page(HTMLParser):
    def __init__(self, path: Path) -> None:
        super().__init__()
        self.links, self.places = set[str](), set[str]()
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.links |= {value for name, value in attrs if name in ("href", "src") and value}
        self.places |= {value for name, value in attrs if name in ("id", "name") and value}


page = functools.cache(Page)


def is_dead(link: str, source: Path, site: Path) -> bool:
    url = urlsplit(link)
    if url.scheme or url.netloc:  # other sites are not asked
        return False
    start = site if url.path.startswith("/") else source.parent
    target = (start / unquote(url.path).lstrip("/")).resolve() if url.path else source
    if not target.exists():
        return True
    return (
        bool(url.fragment) and target.suffix == ".html" and unquote(url.fragment) not in page(target).places
    )


def dead_links(site: Path, readme: Path) -> list[str]:
    links = {path: page(path).links for path in site.resolve().rglob("*.html")}
    links[readme] = set(re.findall(r"\]\(([^)\s]+)", readme.read_text(encoding="utf-8")))
    return [
        f"{path}: {link}"
        for path, found in links.items()
        for link in sorted(found)
        if is_dead(link, path, site)
    ]


def main() -> int:
    root = Path(__file__).resolve().parents[1]
    dead = dead_links(root / "_docs", root / "README.md")
    print(*dead, f"{len(dead)} dead links", sep="\n")
    return int(bool(dead) or not (root / "_docs/index.html").exists())


if __name__ == "__main__":
    sys.exit(main())
