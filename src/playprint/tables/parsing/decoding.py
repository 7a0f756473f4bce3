"""Text files in the encodings that Windows, spreadsheets and loggers write."""

import codecs
import re

from playprint.errors import InputError

# UTF-32 comes first, because its little-endian mark starts with that of UTF-16.
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_SIGNATURES = {b"PAR1": "Parquet", b"PK\x03\x04": "ZIP or Excel", b"\x1f\x8b": "gzip"}
# Without a mark, UTF-16 shows by the zero byte beside each ASCII letter of the header.
_UNMARKED = ((rb"([^\0]\0){4}", "utf-16-le"), (rb"(\0[^\0]){4}", "utf-16-be"))


def as_utf8(data: bytes, name: str) -> tuple[bytes, list[str]]:
    """Return the text as UTF-8 without a byte-order mark, and notes on what had to be guessed."""
    for signature, kind in _SIGNATURES.items():
        if data.startswith(signature):
            raise InputError(f"{name} is a {kind} file, not text; correct its extension")
    encodings = [encoding for mark, encoding in _BYTE_ORDER_MARKS if data.startswith(mark)]
    encodings += [encoding for start, encoding in _UNMARKED if re.match(start, data)]
    encoding = encodings[0] if encodings else "utf-8-sig"
    notes = []
    if encodings or not data.isascii():
        try:
            data = _decode(data, encoding).encode()
        except UnicodeDecodeError as error:
            data = _as_windows(data, name, error, legacy=not encodings).encode()
            notes.append(f"{name}: is not UTF-8; read it as Windows-1252")
    # A crash can leave the unwritten end of a log filled with zero bytes.
    data = data.rstrip(b"\0")
    if not data or data.isspace():
        raise InputError(f"{name} is empty")
    return data, notes


def _decode(data: bytes, encoding: str) -> str:
    decoder = codecs.getincrementaldecoder(encoding)()
    text = decoder.decode(data)
    if decoder.getstate()[0] and text.isascii() and encoding == "utf-8-sig":
        # Nothing shows that this is UTF-8 cut off within a letter, rather than Windows-1252.
        return data.decode(encoding)
    return text + ("\N{REPLACEMENT CHARACTER}" if decoder.getstate()[0] else "")


def _as_windows(data: bytes, name: str, error: UnicodeDecodeError, *, legacy: bool) -> str:
    # Letters that do decode as UTF-8 mean a damaged or mixed file, which 1252 would garble.
    if legacy and data.decode(errors="ignore").isascii():
        try:
            return data.decode("cp1252")
        except UnicodeDecodeError:
            pass
    line = data.count(b"\n", 0, error.start) + 1
    raise InputError(
        f"{name}, line {line}: the text is damaged or in an unknown encoding; save it as UTF-8"
    ) from None
