"""Builds files of each format that `lm.reading` reads."""

import io
import json
import zipfile
import zlib

import docx
import openpyxl
import xlwt

SENTENCES = ("The cat sleeps by the door.", "The dog runs to the gate.", "A heron waits on the bank.")
OPEN_DOCUMENT = " ".join(
    f'xmlns:{space}="urn:oasis:names:tc:opendocument:xmlns:{space}:1.0"'
    for space in ("office", "text", "table", "style")
)


def one_of_each_format(sentences=SENTENCES):
    """A list of (name, bytes, expected documents), with one small file of each format."""
    sentences = list(sentences)
    rows = [["id", "text"], *map(list, enumerate(sentences, 1))]
    records = [{"id": number, "text": text} for number, text in rows[1:]]
    paragraphs = "".join(f"<p>{text}</p>" for text in sentences)
    cues = "".join(f"{number}\n00:00:01,000 --> 00:00:02,000\n{text}\n\n" for number, text in rows[1:])
    files = {
        "txt": "\n".join(sentences),
        "md": "\n".join(sentences),
        "docx": edited(
            saved(word_document("filler")), b"filler", "</w:t></w:r></w:p><w:p><w:r><w:t>".join(sentences).encode()
        ),
        "odt": odt("".join(f"<text:p>{text}</text:p>" for text in sentences)),
        "rtf": "{\\rtf1\\ansi " + "\\par\n".join(sentences) + "}",
        "pdf": pdf([sentences[start : start + 50] for start in range(0, len(sentences), 50)]),
        "epub": epub({"one.xhtml": paragraphs}),
        "html": f"<!doctype html><title>Title</title>{paragraphs}",
        "mhtml": f"Content-Type: multipart/related; boundary=B\n\n--B\nContent-Type: text/html\n\n{paragraphs}\n--B--",
        "srt": cues,
        "vtt": "WEBVTT\n\n" + cues.replace(",000", ".000"),
        "csv": "".join(f"{number},{text}\n" for number, text in rows),
        "tsv": "".join(f"{number}\t{text}\n" for number, text in rows),
        "xlsx": saved(workbook(Data=rows)),
        "xls": xls(Data=rows),
        "ods": ods(Data=rows),
        "json": json.dumps(records),
        "jsonl": "\n".join(map(json.dumps, records)),
        "zip": zipped({"a.txt": sentences[0], "b.txt": "\n".join(sentences[1:])}),
    }
    return [(f"sample.{ending}", as_bytes(data), sentences) for ending, data in files.items()]


def as_bytes(data):
    return data.encode() if isinstance(data, str) else data


def zipped(files, method=zipfile.ZIP_DEFLATED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", method) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return file.getvalue()


def open_document(kind, body, styles=""):
    content = (
        f"<office:document-content {OPEN_DOCUMENT}><office:automatic-styles>{styles}</office:automatic-styles>"
        f"<office:body><office:{kind}>{body}</office:{kind}></office:body></office:document-content>"
    )
    mimetype = f"application/vnd.oasis.opendocument.{kind}"
    return zipped({"mimetype": mimetype, "META-INF/manifest.xml": "<manifest/>", "content.xml": content})


def odt(body, styles=""):
    return open_document("text", body, styles)


def ods(**sheets):
    def cell(value):
        kind = '"string"' if isinstance(value, str) else f'"float" office:value="{value}"'
        return f"<table:table-cell office:value-type={kind}><text:p>{value}</text:p></table:table-cell>"

    def table(name, rows):
        body = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
        return f'<table:table table:name="{name}">{body}</table:table>'

    return open_document("spreadsheet", "".join(table(*sheet) for sheet in sheets.items()))


def xls(**sheets):
    book = xlwt.Workbook()
    for title, rows in sheets.items():
        sheet = book.add_sheet(title)
        for number, row in enumerate(rows):
            for column, value in enumerate(row):
                sheet.write(number, column, value)
    return saved(book)


def epub(sections, extra=None):
    """A book of these sections, which are stored in the opposite order to that in which they are read."""
    items = "".join(f'<item id="{name}" href="{name.replace(" ", "%20")}"/>' for name in sections)
    spine = "".join(f'<itemref idref="{name}"/>' for name in sections)
    page = '<?xml version="1.0"?><html xmlns="http://www.w3.org/1999/xhtml"><head><title/></head><body>{}</body></html>'
    return zipped(
        {
            "mimetype": "application/epub+zip",
            "META-INF/container.xml": '<container><rootfile full-path="b/book.opf"/></container>',
            "b/book.opf": f"<package><manifest>{items}</manifest><spine>{spine}</spine></package>",
            **{f"b/{name}": page.format(body) for name, body in reversed(sections.items())},
            **(extra or {}),
        }
    )


def saved(document):
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    return book


def word_document(*paragraphs):
    document = docx.Document()
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
    return document


def edited(archive, old, new):
    """A zip archive with `old` replaced by `new` in every part."""
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(archive)) as source, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as target:
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(old, new))
    return file.getvalue()


def pdf(pages, trailer=""):
    """A PDF with these lines on each page. Pages that are alike share their content."""
    objects = [b"<</Type/Catalog/Pages 2 0 R>>", b"", b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>"]
    contents, kids = {}, []
    for lines in map(tuple, pages):
        if lines not in contents:
            shown = "".join(f"({line})'" for line in lines)
            stream = zlib.compress(f"BT /F 10 Tf 12 TL 50 750 Td {shown} ET".encode())
            objects.append(b"<</Filter/FlateDecode/Length %d>>stream\n%s\nendstream" % (len(stream), stream))
            contents[lines] = len(objects)
        page = b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Resources<</Font<</F 3 0 R>>>>/Contents %d 0 R>>"
        objects.append(page % contents[lines])
        kids.append(b"%d 0 R" % len(objects))
    objects[1] = b"<</Type/Pages/Count %d/Kids[%s]>>" % (len(kids), b" ".join(kids))
    body = b"".join(b"%d 0 obj\n%s\nendobj\n" % numbered for numbered in enumerate(objects, 1))
    return b"%PDF-1.4\n" + body + f"trailer<</Root 1 0 R{trailer}>>\n%%EOF".encode()


def pdf_of_shapes(shapes, label=None):
    """A one-line PDF that draws a shape 6 points wide for each (x, letters), and says that it stands for them.

    A `label` says what the first two shapes stand for together.
    """
    codes = {letters: f"{code:02x}" for code, letters in enumerate(dict.fromkeys(each for _, each in shapes), 97)}
    names = " ".join(f"<{code}> <{letters.encode('utf-16-be').hex()}>" for letters, code in codes.items())
    table = f"begincmap 1 begincodespacerange <00> <ff> endcodespacerange {len(codes)} beginbfchar {names} endbfchar"
    steps = [f"BT /F 10 Tf {x} 700 Td <{codes[letters]}> Tj ET" for x, letters in shapes]
    if label:
        steps[:2] = [f"/Span<</ActualText<feff{label.encode('utf-16-be').hex()}>>>BDC", *steps[:2], "EMC"]
    drawing = " ".join(steps)
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Count 1/Kids[3 0 R]>>",
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Resources<</Font<</F 4 0 R>>>>/Contents 5 0 R>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Courier/ToUnicode 6 0 R>>",
        *(f"<</Length {len(stream)}>>stream\n{stream}\nendstream" for stream in (drawing, table)),
    ]
    body = "".join(f"{number} 0 obj\n{each}\nendobj\n" for number, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF".encode()
