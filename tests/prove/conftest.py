import pytest

from verify.provers import instances


@pytest.fixture
def rounds(monkeypatch):
    """End each search after so many rounds. Unlike a budget of time, that gives every machine the same outcome."""
    return lambda count: monkeypatch.setattr(instances, "_ROUNDS", count)
