"""Small documents, written from their formats' specifications."""

import io
import zipfile


def zipped(parts, method=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", method) as archive:
        for name, content in parts.items():
            archive.writestr(name, content, zipfile.ZIP_STORED if name == "mimetype" else method)
    return data.getvalue()


def run(text):
    return f'<w:r><w:t xml:space="preserve">{text}</w:t></w:r>'


def docx(body, footnote=""):
    space = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    note = f'<w:footnote w:id="2"><w:p>{run(footnote)}</w:p></w:footnote>'
    return zipped(
        {
            "word/document.xml": f"<w:document {space}><w:body>{body}</w:body></w:document>",
            "word/footnotes.xml": f"<w:footnotes {space}>{note}</w:footnotes>",
        }
    )


def epub(chapters, extra=None):
    """The chapters' names and the manifest run against the reading order."""
    numbers = range(len(chapters), 0, -1)
    items = "".join(f'<item id="c{n}" href="text/part%20{n}.xhtml"/>' for n in sorted(numbers))
    spine = "".join(f'<itemref idref="c{n}"/>' for n in numbers)
    page = '<html xmlns="http://www.w3.org/1999/xhtml"><head><title/></head><body>{}</body></html>'
    return zipped(
        {
            "mimetype": "application/epub+zip",
            "META-INF/container.xml": '<container xmlns="urn:c"><rootfiles>'
            '<rootfile full-path="book/content.opf"/></rootfiles></container>',
            "book/content.opf": f'<package xmlns="urn:p"><manifest>{items}'
            '<item id="n" href="nav.xhtml" properties="nav"/></manifest>'
            f'<spine><itemref idref="n"/>{spine}</spine></package>',
            "book/nav.xhtml": page.format("Contents"),
            **{
                f"book/text/part {n}.xhtml": page.format(chapter)
                for n, chapter in zip(numbers, chapters, strict=True)
            },
            **(extra or {}),
        }
    )


def pdf(pages, *, encrypted=False):
    """A page is a list of (x, y, size, text), or else the operators that draw it."""
    kids = " ".join(f"{4 + 2 * n} 0 R" for n in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Courier>>",
    ]
    for page in pages:
        if not isinstance(page, str):
            page = "\n".join(f"BT /F {s} Tf {x} {y} Td ({text}) Tj ET" for x, y, s, text in page)
        objects += [
            "<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources<</Font<</F 3 0 R>>>>"
            f"/Contents {len(objects) + 2} 0 R>>",
            f"<</Length {len(page)}>>stream\n{page}\nendstream",
        ]
    text, table = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(text):010} 00000 n \n"
        text += f"{number} 0 obj\n{content}\nendobj\n"
    lock = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O({'o' * 32})/U({'u' * 32})>>" * encrypted
    trailer = f"trailer\n<</Size {len(objects) + 1}/Root 1 0 R{lock}>>"
    return f"{text}{table}{trailer}\nstartxref\n{len(text)}\n%%EOF\n".encode()
