"""From paths and archives to named bytes, and from bytes to lines. Nothing is written to disk."""

import gzip
import io
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path, PurePosixPath
from unicodedata import normalize

from charset_normalizer import from_bytes

from kernels.formats.errors import (
    MAX_FILES,
    MAX_LINES,
    MAX_UNPACKED_BYTES,
    MAX_UPLOAD_BYTES,
    FormatError,
    check_limit,
)

Files = Mapping[str, bytes]

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_DAMAGED = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)


def load(*paths: str | Path) -> dict[str, bytes]:
    """Some files, or all files under some folders."""
    found: dict[str, Path] = {}
    size = 0
    try:
        for path in (Path(path).expanduser() for path in paths):
            for name, file in _files_at(path, named=len(paths) > 1):
                if found.setdefault(name, file) != file:
                    raise FormatError(name, "two different files have this name")
                size += file.stat().st_size
                check_limit(str(path), len(found), MAX_FILES, "files or more")
                check_limit(str(path), size, MAX_UPLOAD_BYTES, "bytes")
        return {name: file.read_bytes() for name, file in found.items()}
    except OSError as error:
        raise FormatError(str(error.filename), str(error.strerror)) from error


def _files_at(path: Path, named: bool) -> Iterator[tuple[str, Path]]:
    """With `named`, a folder's own name starts the names of its files."""
    if path.is_file():
        yield path.name, path
    elif path.is_dir():
        for file in path.rglob("*"):
            name = file.relative_to(path.parent if named else path).as_posix()
            if file.is_file() and not _is_litter(name):
                yield name, file
    else:
        raise FormatError(str(path), "there is no such file or folder")


def unpack(files: Files) -> dict[str, bytes]:
    """Opens zip and gzip files, one level deep, and sorts the names as people do."""
    unpacked: dict[str, bytes] = {}
    room = MAX_UNPACKED_BYTES
    for name, data in files.items():
        if suffix(name) == ".zip":
            members = unzip(name, data, room)
        elif suffix(name) == ".gz":
            members = {name[:-3]: _gunzip(name, data, room)}
        else:
            members = {name: data}
        for member, content in members.items():
            if unpacked.setdefault(normalize("NFC", member), content) != content:
                raise FormatError(member, "two different files have this name")
        room -= sum(map(len, members.values()))
        _check_room(name, 0, room)
        check_limit(name, len(unpacked), MAX_FILES, "files")
    return {name: unpacked[name] for name in sorted(unpacked, key=natural_order)}


def unzip(name: str, data: bytes, room: int = MAX_UNPACKED_BYTES) -> dict[str, bytes]:
    check_limit(name, data.count(b"PK\x01\x02"), 3 * MAX_FILES, "archive entries")
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            entries = {entry.filename.replace("\\", "/"): entry for entry in archive.infolist()}
            entries = {path: entry for path, entry in entries.items() if not _is_litter(path)}
            _check_room(name, sum(entry.file_size for entry in entries.values()), room)
            return {path: _member(name, archive, entry) for path, entry in entries.items()}
    except FormatError:
        raise
    except _DAMAGED as error:
        cause = f"the archive is cut off, damaged or encrypted ({error})"
        raise FormatError(name, cause) from error


def _member(name: str, archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    # Only for these does zipfile stop unpacking at the size that is asked for.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise FormatError(name, "only the usual zip compression, deflate, is supported")
    with archive.open(entry) as member:
        return member.read(entry.file_size + 1)


def _gunzip(name: str, data: bytes, room: int) -> bytes:
    try:
        with gzip.open(io.BytesIO(data)) as member:
            return member.read(room + 1)
    except _DAMAGED as error:
        raise FormatError(name, f"the file is cut off or damaged ({error})") from error


def _check_room(name: str, size: int, room: int) -> None:
    if size > room:
        raise FormatError(name, f"it unpacks to more than {MAX_UNPACKED_BYTES:,} bytes, the limit")


def _is_litter(name: str) -> bool:
    hidden = any(re.match(r"\.[^.]|__MACOSX$|~\$", part) for part in name.split("/"))
    return hidden or name.endswith(("/", "Thumbs.db", "desktop.ini"))


def natural_order(name: str) -> list[str]:
    return [part.zfill(20) if part.isdecimal() else part for part in re.split(r"(\d+)", name)]


def suffix(name: str) -> str:
    return PurePosixPath(name).suffix.lower()


def stem(name: str) -> str:
    return PurePosixPath(name).stem


def with_suffix(names: Iterable[str], *suffixes: str) -> list[str]:
    return [name for name in names if suffix(name) in suffixes]


def lines_of(name: str, data: bytes) -> list[str]:
    check_limit(name, max(data.count(b"\n"), data.count(b"\r")), MAX_LINES, "lines")
    possible = from_bytes(data, cp_isolation=_ENCODINGS, threshold=100, preemptive_behaviour=False)
    decoded = min(possible, key=lambda match: _ENCODINGS.index(match.encoding), default=None)
    if decoded is None or "\0" in (text := str(decoded)):
        raise FormatError(name, "this is not a text file; save it as UTF-8")
    # macOS may spell one accented name in two ways.
    return normalize("NFC", text).replace("\r\n", "\n").replace("\r", "\n").split("\n")
