"""Reads files without an index, which is quicker where only their text is in question."""

from fuzzydesk.extract.files import read_file
from fuzzydesk.extract.members import copy_member
from fuzzydesk.extract.source import Options


def read(folder, name, data, **options):
    """Its documents, by member."""
    (folder / name).write_bytes(data.encode() if isinstance(data, str) else data)
    return {it.member: it for it in read_file(str(folder / name), Options(folder, **options))}


def words(document):
    return " ".join(document.text.split())


def field(document, name):
    return {key.name: value for key, value in document.fields.items()}.get(name)


def reasons(documents):
    return {name: it.problem.reason for name, it in documents.items() if it.problem}


def taken_out(folder, name, member, message=0):
    copy_member(str(folder / name), member, folder / "copy", message)
    return (folder / "copy").read_bytes()
