"""Text files in the encodings that Windows, spreadsheets and loggers write."""

import codecs
import math

from charset_normalizer import from_bytes

from playprint.errors import InputError

_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
# By the place of a zero byte in the first letter. Offered unmarked UTF-16 for every file,
# charset-normalizer takes short ASCII tables for Chinese.
_WIDE_ENCODINGS = {0: ["utf_16_be", "utf_32"], 1: ["utf_16_le"]}
_SIGNATURES = {b"PAR1": "Parquet", b"PK\x03\x04": "ZIP or Excel", b"\x1f\x8b": "gzip"}


def decode(data: bytes, name: str) -> tuple[str, list[str]]:
    """Return the text without a byte-order mark, and notes on what had to be guessed."""
    for signature, kind in _SIGNATURES.items():
        if data.startswith(signature):
            raise InputError(f"{name} is a {kind} file, not text; correct its extension")
    # A crash can cut the last line within a letter, and fill the rest of the log with zero bytes.
    lines = data[: data.rfind(b"\n") + 1]
    sample = data.rstrip(b"\0") if lines.isascii() else lines
    sample += bytes(-len(sample) % 4)  # Completes a last letter of UTF-16 or UTF-32.
    offered = _WIDE_ENCODINGS.get(data.find(0, 0, 2), _ENCODINGS)
    # The threshold is for prose. A table may hold any mess of symbols.
    match = from_bytes(sample, cp_isolation=offered, threshold=math.inf).best()
    encoding = match.encoding if match else "utf_8"
    # Letters that do decode as UTF-8 mean a damaged or mixed file, which 1252 would garble.
    windows = encoding == "cp1252" and data.decode(errors="ignore").isascii()
    decoder = codecs.getincrementaldecoder(encoding if windows or "utf" in encoding else "utf_8")()
    try:
        text = decoder.decode(data).removeprefix("\ufeff").rstrip("\0")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"{name}, line {line}: the text is damaged or in an unknown encoding; save it as UTF-8"
        ) from None
    if not text or text.isspace():
        raise InputError(f"{name} is empty")
    text += "\N{REPLACEMENT CHARACTER}" if decoder.getstate()[0].strip(b"\0") else ""
    return text, [f"{name}: is not UTF-8; read it as Windows-1252"] if windows else []
