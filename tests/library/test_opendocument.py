import io
import zipfile

import pytest

from agents.core.locales import Problem
from agents.library.office.reader import read_office

NAMESPACES = " ".join(
    f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{"drawing" if prefix == "draw" else prefix}:1.0"'
    for prefix in ("office", "style", "text", "draw", "presentation")
)
STYLES = """
<style:style style:name="Note" style:family="text"><style:text-properties text:display="none"/></style:style>
<style:style style:name="Heir" style:family="text" style:parent-style-name="Note"/>
<style:style style:name="Skipped" style:family="drawing-page">
  <style:drawing-page-properties presentation:visibility="hidden"/>
</style:style>
"""
SLIDE = "<draw:page {}><draw:frame><draw:text-box><text:p>{}</text:p></draw:text-box></draw:frame></draw:page>"


def document(kind, body, encrypted=False):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", f"application/vnd.oasis.opendocument.{kind}")
        styles = f"<office:styles>{STYLES}</office:styles>"
        archive.writestr("styles.xml", f"<office:document-styles {NAMESPACES}>{styles}</office:document-styles>")
        body = f"<office:body><office:{kind}>{body}</office:{kind}></office:body>"
        content = f"<office:document-content {NAMESPACES}>{body}</office:document-content>"
        archive.writestr("content.xml", b"\x8f\x01\xd3" if encrypted else content)
        if encrypted:
            archive.writestr(
                "META-INF/manifest.xml",
                '<m:manifest xmlns:m="urn:oasis:names:tc:opendocument:xmlns:manifest:1.0">'
                '<m:file-entry m:full-path="content.xml"><m:encryption-data/></m:file-entry></m:manifest>',
            )
    return file.getvalue()


@pytest.mark.parametrize(
    ("kind", "body"),
    [
        ("text", '<text:p>Tea <text:span text:style-name="Note">Cost 1</text:span>is $3.</text:p>'),
        ("text", '<text:p>Tea <text:span text:style-name="Heir">Cost 1</text:span>is $3.</text:p>'),
        ("text", '<text:p>Tea is $3.</text:p><text:section text:display="none"><text:p>Cost 1</text:p></text:section>'),
        ("presentation", SLIDE.format("", "Tea is $3.") + SLIDE.format('draw:style-name="Skipped"', "Cost 1")),
    ],
)
def test_what_the_author_hid_is_held_back(kind, body):
    blocks = read_office("offer.odt" if kind == "text" else "offer.odp", document(kind, body))
    assert [(block.text, block.hold or None) for block in blocks] == [("Tea is $3.", None), ("Cost 1", "hidden")]


def test_a_file_with_a_password_is_named_as_locked():
    with pytest.raises(Problem, match="password"):
        read_office("offer.odt", document("text", "", encrypted=True))
