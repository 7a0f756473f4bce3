"""Pages are written for a repository browser. This gives the site what they rely on there.

The README becomes the home page, and each file or folder outside docs/ that a page links to
becomes a page that shows it.
"""

import json
import os
import re
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files, InclusionLevel

DOCS = Path(__file__).resolve().parent.parent
ROOT = DOCS.parent
README = ROOT / "README.md"
TARGET = re.compile(r"""(?:(?<=\]\()|(?<=src="))[\w.][^\s)#:"]*(?=[)#"])""")
NAMED_FENCE = re.compile(r"^```(\w+) (\S+)$", re.MULTILINE)
FINAL_SHARP = re.compile(r"^(#+ .*\w)#$", re.MULTILINE)  # Python-Markdown would read C# as C
LANGUAGES = {".gd": "gdscript", ".h": "c", ".mjs": "js"}  # where the suffix is not the name


def on_files(files: Files, config: MkDocsConfig) -> None:
    sources: dict[str, Path] = {}
    pages = {each.src_uri: DOCS / each.src_uri for each in files.documentation_pages()}
    for name, path in (pages | {"index.md": README}).items():
        text = _relinked(path, name, sources)
        text = NAMED_FENCE.sub(r'```\1 title="\2"', text)
        text = FINAL_SHARP.sub(r"\1\\#", text)
        if written := files.get_file_from_path(name):
            written.content_string = text
        else:
            files.append(File.generated(config, name, content=text))
    for name, path in sources.items():
        content, unlisted = _source_page(path), InclusionLevel.NOT_IN_NAV
        files.append(File.generated(config, name, content=content, inclusion=unlisted))


def _relinked(page: Path, name: str, sources: dict[str, Path]) -> str:
    """The page's text, with the site's links. The source files that they need join `sources`."""

    def in_site(link: re.Match[str]) -> str:
        target = (page.parent / link[0]).resolve()
        if not target.exists() or not target.is_relative_to(ROOT):
            return link[0]  # If it is a link at all, the strict build names it.
        if target == README:
            place = "index.md"
        elif target.is_relative_to(DOCS):
            place = target.relative_to(DOCS).as_posix()
        else:
            place = f"source/{target.relative_to(ROOT).as_posix()}.md"
            sources[place] = target
        return Path(os.path.relpath(place, Path(name).parent)).as_posix()

    return TARGET.sub(in_site, page.read_text(encoding="utf-8"))


def _source_page(path: Path) -> str:
    parts = [
        "---\nsearch: {exclude: true}\nhide: [navigation]\n---",
        f"# {path.name}",
        f"This is `{path.relative_to(ROOT).as_posix()}` in playprint's folder.",
    ]
    if path.is_file():
        parts.append(_listing(path))
    for each in sorted(path.rglob("*")):
        if each.is_file() and "__pycache__" not in each.parts:
            parts += [f"## `{each.relative_to(path).as_posix()}`", _listing(each)]
    return "\n\n".join(parts)


def _listing(path: Path) -> str:
    try:
        text = path.read_text(encoding="utf-8")
    except UnicodeDecodeError:
        return "It is not text."
    if path.suffix != ".ipynb":
        return _fenced(text, LANGUAGES.get(path.suffix, path.suffix[1:]))
    cells = [(cell["cell_type"], "".join(cell["source"])) for cell in json.loads(text)["cells"]]
    # The notebook's headings go one level down, under the page's own.
    return "\n\n".join(
        _fenced(source, "python") if kind == "code" else re.sub(r"(?m)^#", "##", source)
        for kind, source in cells
    )


def _fenced(code: str, language: str) -> str:
    return f"````{language}\n{code.rstrip()}\n````"
