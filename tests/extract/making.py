"""Makes real files of each format."""

import io
import tarfile
import zipfile
from email.message import EmailMessage

from PIL import Image, ImageDraw, ImageFont
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas


def saved(thing):
    stream = io.BytesIO()
    thing.save(stream)
    return stream.getvalue()


def pdf(*pages, **options):
    """A page is its text, a picture, or a function that draws it."""
    canvas = Canvas(io.BytesIO(), **options)
    for page in pages:
        if isinstance(page, str):
            text = canvas.beginText(72, 720)
            text.textLines(page)
            canvas.drawText(text)
        elif isinstance(page, bytes):
            canvas.drawImage(ImageReader(io.BytesIO(page)), 0, 0, 595, 842)
        else:
            page(canvas)
        canvas.showPage()
    return canvas.getpdfdata()


def picture(text):
    image, stream = Image.new("L", (1190, 1684), 255), io.BytesIO()
    ImageDraw.Draw(image).text((100, 200), text, font=ImageFont.load_default(48))
    image.save(stream, "PNG")
    return stream.getvalue()


def zipped(files):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return stream.getvalue()


def tarred(files, compression="gz"):
    stream = io.BytesIO()
    with tarfile.open(fileobj=stream, mode=f"w:{compression}") as archive:
        for name, content in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return stream.getvalue()


def mail(subject, body, attachments=(), html=None):
    message = EmailMessage()
    message["From"], message["To"] = "Bücherei <desk@library.example>", "reader@example.com"
    message["Subject"], message["Date"] = subject, "Tue, 18 Mar 2014 09:14:00 +0000"
    message.set_content(body)
    if html:
        message.add_alternative(html, "html")
    for name, data in dict(attachments).items():
        message.add_attachment(data, "application", "octet-stream", filename=name)
    return message.as_bytes()


def mailbox(*messages):
    separator = b"From desk@library.example Tue Mar 18 09:14:00 2014\n"
    return b"".join(separator + message + b"\n" for message in messages)


def opendocument(body, styles="", manifest=""):
    return zipped(
        {
            "META-INF/manifest.xml": f"<manifest>{manifest}</manifest>",
            "content.xml": f"<office:document><office:body>{body}</office:body></office:document>",
            "styles.xml": f"<office:styles>{styles}</office:styles>",
        }
    )
