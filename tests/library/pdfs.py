"""Writes plain PDFs of any length, for tests and the benchmark."""


def pdf(pages):
    """Each page is a list of lines. An empty line leaves a gap, and tabs part a table's cells."""
    objects = ["<</Type/Catalog/Pages 2 0 R>>", "", "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>"]
    for lines in pages:
        drawn = "\n".join(
            f"BT /F 10 Tf {60 + 190 * column} {780 - 14 * row} Td ({cell}) Tj ET"
            for row, line in enumerate(lines)
            for column, cell in enumerate(line.split("\t"))
            if cell
        )
        objects.append(f"<</Length {len(drawn)}>>\nstream\n{drawn}\nendstream")
        resources = "/MediaBox[0 0 595 842]/Resources<</Font<</F 3 0 R>>>>"
        objects.append(f"<</Type/Page/Parent 2 0 R{resources}/Contents {len(objects)} 0 R>>")
    kids = " ".join(f"{number} 0 R" for number in range(5, len(objects) + 1, 2))
    objects[1] = f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"
    body, offsets = bytearray(b"%PDF-1.4\n"), []
    for number, content in enumerate(objects, 1):
        offsets.append(f"{len(body):010} 00000 n \n")
        body += f"{number} 0 obj\n{content}\nendobj\n".encode("latin-1")
    size = len(objects) + 1
    table = f"xref\n0 {size}\n0000000000 65535 f \n{''.join(offsets)}trailer\n<</Size {size}/Root 1 0 R>>\n"
    return bytes(body) + f"{table}startxref\n{len(body)}\n%%EOF\n".encode()
