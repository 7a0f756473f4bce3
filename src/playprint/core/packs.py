"""A model for shipping: its named arrays and the chosen players' profiles, as bytes."""

import hashlib
from typing import Any

import numpy as np

from playprint.core.contents import Container, Contents, bounds_of, named_arrays
from playprint.core.library import created, ffi, lib


def pack_bytes(contents: Contents) -> bytes:
    """The pack is opened once here, so that one that a game would refuse is never written."""
    kind, fit, arrays = contents.kind, _fingerprint(contents), contents.arrays()
    saved = [
        Container(kind, named_arrays(each), fit).to_bytes(lib.PP_SAVED_PROFILE)
        for each in contents.profiles
    ]
    if saved:
        joined = np.frombuffer(b"".join(saved), dtype=np.uint8)
        arrays |= {"profiles/bytes": joined, "profiles/bounds": bounds_of(saved)}
    pack = Container(kind, arrays, fit).to_bytes(lib.PP_PACK)
    open_pack(pack)
    return pack


def open_pack(pack: bytes) -> Any:
    """A `pp_model`, as a game would have it."""
    return created("pp_model", lib.pp_model_open, lib.pp_model_destroy, pack, len(pack), ffi.NULL)


def _fingerprint(contents: Contents) -> int:
    digest = hashlib.sha256()
    depended_on = contents.parameters if contents.fit is None else contents.fit
    for name, array in sorted(named_arrays(depended_on).items()):
        digest.update(name.encode() + array.tobytes())
    return int.from_bytes(digest.digest()[:8], "little")
