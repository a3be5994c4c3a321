import pytest


@pytest.fixture(scope="session")
def triple_zero():
    """An h at which d = 2 and β = 1 give the triple zero log 2."""
    half = [581090125, 54264056, 28787675, 15710086, 11221490, 8015350, 5725250]
    return [f"log({half[0]}/{w})" for w in half + half[-2::-1]]
