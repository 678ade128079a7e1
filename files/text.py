"""Reading and writing users' files safely."""

import math
import os
import shutil
from contextlib import suppress
from pathlib import Path

from charset_normalizer import from_bytes

from ..rules import BadInput

MOST_BYTES = 1_000_000
_ENCODINGS = ["utf_32", "utf_16", "utf_8", "cp1252"]


def read_bytes(path: Path, most: int = MOST_BYTES) -> bytes:
    """A file's contents. One that can't be read or has over `most` bytes is refused."""
    try:
        with path.open("rb") as file:
            data = file.read(most + 1)
    except OSError as error:
        raise BadInput(f"can't be read: {error.strerror}") from None
    if len(data) > most:
        raise BadInput(f"the file is over the limit of {most:,} bytes")
    return data


def decode(data: bytes, zeros: bool = False) -> str:
    """Text as editors save it: UTF-8, marked UTF-16 or UTF-32, or Windows-1252, with any line ends.

    A zero byte shows that it is no text, unless `zeros` allows them: a power cut can leave some in a log.
    """
    fitting = from_bytes(data, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False)
    # Not `best()`, which judges by the language and takes the UTF-8 of a short "Thug ×2" for Windows-1252.
    found = min(fitting, key=lambda match: _ENCODINGS.index(match.encoding), default=None)
    if found is None or ("\0" in str(found) and not zeros):
        raise BadInput("this is not a text file that can be read. Save it as UTF-8")
    return str(found).replace("\r\n", "\n").replace("\r", "\n")


def write_whole(path: Path, content: str | bytes) -> None:
    """Write all of it or nothing, so that a crash or a full disk leaves the old file as it was."""
    partial = path.parent / f".{path.name}.{os.getpid()}.part"
    try:
        try:
            with partial.open("wb") as file:
                with suppress(OSError):
                    shutil.copymode(path, partial)  # a private file stays private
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
