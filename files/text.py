"""Reading and writing users' files safely."""

import codecs
import os
from pathlib import Path

from ..rules import BadInput

MOST_BYTES = 1_000_000

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),  # before UTF-16, whose mark it starts with
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)


def read_bytes(path: Path, most: int = MOST_BYTES) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(most + 1)
    except OSError as error:
        raise BadInput(f"can't be read: {error.strerror}") from None
    if len(data) > most:
        raise BadInput(f"the file is over the limit of {most:,} bytes")
    return data


def decode(data: bytes) -> str:
    """Text as editors save it: UTF-8, marked UTF-16 or UTF-32, or Windows-1252, with any line ends."""
    marked = [encoding for mark, encoding in _MARKS if data.startswith(mark)]
    for encoding in marked[:1] or ["utf-8", "cp1252"]:
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return text.replace("\r\n", "\n").replace("\r", "\n")
    raise BadInput("this is not a text file that can be read. Save it as UTF-8")


def write_whole(path: Path, content: str | bytes) -> None:
    """Write all of it or nothing, so that a crash or a full disk leaves the old file as it was."""
    partial = path.parent / f".{path.name}.{os.getpid()}.part"
    try:
        try:
            with partial.open("wb") as file:
                file.write(content.encode() if isinstance(content, str) else content)
                file.flush()
                os.fsync(file.fileno())
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise BadInput(f"{path}: can't be written: {error.strerror}") from None


def check_format(found: object, latest: int) -> None:
    """Refuse a version number that this release can't read."""
    if not isinstance(found, int) or isinstance(found, bool) or found < 1:
        raise BadInput(f"format must be a whole number such as {latest}, without quotes")
    if found > latest:
        raise BadInput(f"format {found} is from a later Grapplewise, and this one reads up to {latest}. Upgrade it")
