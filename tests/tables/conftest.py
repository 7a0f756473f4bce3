import pytest


@pytest.fixture
def file(tmp_path):
    """Write text or bytes to a file in a scratch folder, and return its path."""

    def write(content, name="runs.csv"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write
