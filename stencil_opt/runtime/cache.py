"""Object code on disk, so that a program that has run before needs no compiler.

An entry is a SHA-256 digest, then what it is the digest of: a line of JSON and the object code.
Writers rename a complete file into place, and readers ignore whatever does not check out.
"""

import hashlib
import json
import os
from collections.abc import Iterator
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

import platformdirs

from stencil_opt.errors import Error
from stencil_opt.files import Sources, replacing
from stencil_opt.runtime.execution import Binary
from stencil_opt.runtime.machine import Machine
from stencil_opt.runtime.manifest import Manifest

_DIGEST_SIZE = hashlib.sha256().digest_size
_OWN_PACKAGES = ("", ".backends", ".dialects", ".frontends", ".passes")
_LIBRARIES = ("islpy", "lark", "llvmlite", "xdsl")


class Entry:
    """The place for one program: `identity` says all that its code depends on, but the files
    that it imports, the machine and the compiler."""

    def __init__(self, identity: object) -> None:
        key = json.dumps([identity, Machine.host(), sorted(_compiler_files())])
        self._key = hashlib.sha256(key.encode()).hexdigest()
        folder = os.environ.get("STENCIL_OPT_CACHE") or platformdirs.user_cache_dir("stencil-opt")
        self._path = Path(folder, f"{self._key}.bin")

    def load(self, sources: Sources) -> Binary | None:
        try:
            with self._path.open("rb") as file:
                if os.fstat(file.fileno()).st_uid != os.getuid():  # Never run a stranger's code.
                    return None
                content = file.read()
            digest, payload = content[:_DIGEST_SIZE], content[_DIGEST_SIZE:]
            if digest != self._digest(payload):
                return None
            header, _, code = payload.partition(b"\n")
            texts, notes, manifest = json.loads(header)
            # On a miss, files that the program no longer imports must not count as its own.
            current = Sources(sources.texts)
            if any(_text_digest(current.read(path)) != seen for path, seen in texts.items()):
                return None
        except (OSError, Error):
            return None
        sources.notes += notes
        return Binary(code, Manifest.from_json(manifest))

    def store(self, binary: Binary, sources: Sources) -> None:
        texts = {path: _text_digest(text) for path, text in sources.texts.items()}
        header = json.dumps([texts, sources.notes, binary.manifest.to_json()])
        payload = header.encode() + b"\n" + binary.code
        with suppress(OSError):  # A full or read-only cache only costs the next run time.
            self._path.parent.mkdir(0o700, parents=True, exist_ok=True)
            with replacing(self._path, 0o600) as file:
                file.write(self._digest(payload) + payload)

    def _digest(self, payload: bytes) -> bytes:
        return hashlib.sha256(self._key.encode() + payload).digest()


def _text_digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def _compiler_files() -> Iterator[tuple[str, int, int]]:
    """Sizes and dates stand in for versions, and also notice an edit to a checkout."""
    paths = [_origin(library) for library in _LIBRARIES]
    for package in _OWN_PACKAGES:
        for folder, _, names in os.walk(os.path.dirname(_origin(f"stencil_opt{package}"))):
            paths += (os.path.join(folder, n) for n in names if n.endswith((".py", ".lark", ".ll")))
    for path in set(paths):
        status = os.stat(path)
        yield path, status.st_size, status.st_mtime_ns


def _origin(package: str) -> str:
    spec = find_spec(package)
    assert spec is not None and spec.origin is not None
    return spec.origin
