import pytest

from verify.provers import automatic


@pytest.fixture
def rounds(monkeypatch):
    """End each search after so many rounds. Unlike a budget of time, that gives every machine the same outcome."""
    return lambda count: monkeypatch.setattr(automatic, "ROUNDS", count)
