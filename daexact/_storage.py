"""Reading text, and writing files so that nothing is lost."""

import os
import shutil
import stat
import uuid
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path

from daexact.errors import InvalidInput, quoted
from daexact.limits import Limit


def as_path(path: object) -> Path:
    if not isinstance(path, str | os.PathLike) or "\0" in str(path):
        raise InvalidInput(f"{quoted(path)} is not the path of a file.")
    return Path(path)


def read_text(path: str | os.PathLike[str], limit: Limit) -> str:
    """Return a UTF-8 file's text, less any byte-order mark."""
    file = as_path(path)
    try:
        limit.enforce(file.stat().st_size, str(file))
        with file.open(encoding="utf-8-sig") as stream:
            text = stream.read(limit.most + 1)  # A pipe has no size to ask for.
    except OSError as error:
        raise InvalidInput(f"{file}: cannot be read: {error.strerror}.") from None
    except UnicodeDecodeError as error:
        raise InvalidInput(
            f"{file}: is not UTF-8 text (byte {error.start}). Save it with the UTF-8 encoding."
        ) from None
    limit.enforce(len(text), str(file))
    return text


def files_among(paths: Iterable[str | os.PathLike[str]], suffix: str) -> Iterator[str]:
    """Yield each path or, for a folder, the files with this suffix in it and below it."""
    for path in map(as_path, paths):
        if not os.path.isdir(path):
            yield str(path)
        elif found := list(files_under(path, suffix)):
            yield from map(str, found)
        else:
            raise InvalidInput(f"{path}: the folder holds no {suffix} file.")


def files_under(folder: Path, suffix: str) -> Iterator[Path]:
    """Yield the files with a suffix in a folder and below it, or say what cannot be read.

    Links are followed, and each folder is entered once. What Emacs and macOS leave beside a
    file is not yielded.
    """
    entered: set[tuple[int, int]] = set()
    waiting = [folder]
    while waiting:
        path = waiting.pop()
        if path != folder and path.name.startswith((".#", "._")):
            continue
        try:
            status = path.stat()
            if not stat.S_ISDIR(status.st_mode):
                if path.suffix.lower() == suffix:
                    yield path
            elif (identity := (status.st_dev, status.st_ino)) not in entered:
                entered.add(identity)
                waiting += sorted((path / name for name in os.listdir(path)), reverse=True)
        except OSError as error:
            raise InvalidInput(f"{path}: cannot be read: {error.strerror}.") from None


def require_writable(path: str | os.PathLike[str], *, overwrite: bool) -> None:
    """Refuse a path that `write_file` would refuse, before long work is spent on it."""
    file = as_path(path)
    if os.path.isdir(file) or not os.path.isdir(file.parent):
        raise InvalidInput(f"{file}: cannot be written: it is a folder, or its folder is missing.")
    if os.path.lexists(file) and not overwrite:
        raise InvalidInput(
            f"{file}: already exists. Choose another name, or replace it with --force "
            "(in Python, overwrite=True)."
        )


def write_file(
    path: str | os.PathLike[str], content: str | bytes, *, overwrite: bool = False
) -> None:
    """Write a whole file or, if that fails, leave things as they were."""
    require_writable(path, overwrite=overwrite)
    data = content.encode(errors="replace") if isinstance(content, str) else content
    try:
        if Path(path).exists() and not Path(path).is_file():  # A device must not be replaced.
            Path(path).write_bytes(data)
            return
        file = Path(path).resolve()
        with ExitStack() as undo:
            if not (overwrite and file.exists()):
                file.touch(exist_ok=False)
                undo.callback(file.unlink)
            draft = file.with_name(f".{uuid.uuid4().hex}.tmp")
            undo.callback(draft.unlink, missing_ok=True)
            draft.write_bytes(data)
            shutil.copymode(file, draft)
            draft.replace(file)
            undo.pop_all()
    except OSError as error:
        raise InvalidInput(f"{path}: cannot be written: {error.strerror}.") from None
