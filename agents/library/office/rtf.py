"""Rich Text Format."""

import re

import anydoc

from agents.core.colours import WHITE, blends_in

_TOKEN = re.compile(r"\\([a-z]+)(-?\d*) ?|\\'..|\\.|[{}]|[^\\{}]+", re.DOTALL)
_TEXT = re.compile(r"[^\\{}\r\n]|[\r\n]+[^\r\n]|\\'|\\u-?\d")
_CHARACTER = ("v", "cf", "fs", "highlight", "cb", "chcbpat")  # the control words that `\plain` resets
_PARAGRAPH = ("cbpat", "intbl")  # and `\pard`
_NOT_TEXT = ("fonttbl", "stylesheet", "listtable", "info", "pict", "fldinst", "sp")  # groups that are never shown
_TINY = 4  # half points


def without_hidden(data: bytes) -> tuple[bytes, list[str]]:
    source = data.decode("latin-1")
    colours = _colour_table(source)
    paper = None if re.search(r"\\(?:shpfblwtxt1|background|shptxt)\b", source) else WHITE  # shapes may lie behind
    kept, cut = list[str](), list[str]()
    groups: list[dict[str, int]] = [{}]  # the formatting in force, for each open group
    for match in _TOKEN.finditer(source):
        token, word = match[0], match[1]
        if token == "{":
            groups.append(dict(groups[-1]))
        elif token == "}":
            groups = groups[:-1] or [{}]
        elif word in (*_CHARACTER, *_PARAGRAPH, *_NOT_TEXT):
            groups[-1][word] = int(match[2].lstrip("-") or 1)
        elif word in ("plain", "pard"):
            reset = _CHARACTER if word == "plain" else _PARAGRAPH
            groups[-1] = {name: value for name, value in groups[-1].items() if name not in reset}
        if word in ("par", "cell"):
            cut.append("\\par ")
        (cut if _TEXT.match(token) and _is_hidden(groups[-1], colours, paper) else kept).append(token)
    if not "".join(cut).replace("\\par", "").strip():
        return data, []
    code_page = "".join(re.findall(r"\\ansicpg\d+", source[:200]))
    hidden = f"{{\\rtf1\\ansi{code_page} {''.join(cut)}}}".encode("latin-1")
    return "".join(kept).encode("latin-1"), [anydoc.to_markdown_bytes(hidden, "rtf", ocr="reject")]


def margin_lines(data: bytes) -> list[str]:
    """The text of headers and footers, which the converter drops. They are converted as if they were the body."""
    unwrapped, count = re.subn(rb"\\(?:header|footer)[lrf]?\b", b"", data)
    if not count:
        return []
    with_margins, body = (anydoc.to_markdown_bytes(one, "rtf", ocr="reject") for one in (unwrapped, data))
    return [line for line in re.split(r"[\n\t]", with_margins) if line not in body]


def _is_hidden(look: dict[str, int], colours: dict[int, str], paper: str | None) -> bool:
    if not look.keys().isdisjoint(_NOT_TEXT):
        return False
    if look.get("v") or 0 < look.get("fs", 0) <= _TINY:
        return True
    shades = (colours.get(look.get(word, 0)) for word in ("highlight", "chcbpat", "cb", "cbpat"))
    background = next(filter(None, shades), None if look.get("intbl") else paper)
    return blends_in(colours.get(look.get("cf", 0)), background)


def _colour_table(source: str) -> dict[int, str]:
    table = re.search(r"\\colortbl([^}]*)", source)
    entries = (re.findall(r"\\(?:red|green|blue)(\d+)", entry) for entry in (table[1] if table else "").split(";"))
    return {at: "".join(f"{int(level):02X}" for level in levels) for at, levels in enumerate(entries) if levels}
