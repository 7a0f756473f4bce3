"""Recordings in any known format, as tables."""

from playprint.formats.registry import read_recordings

__all__ = ["read_recordings"]
