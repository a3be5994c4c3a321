import doctest
import inspect

import pytest
import sympy

import verify

DOCUMENTED = [name for name in verify.__all__ if not isinstance(getattr(verify, name), sympy.Symbol)]


@pytest.mark.parametrize("name", DOCUMENTED)
def test_a_public_name_has_a_docstring_with_an_example_that_runs(name):
    value = getattr(verify, name)
    tests = doctest.DocTestFinder().find(value, name, globs=dict(vars(inspect.getmodule(value))))
    assert ">>>" in (value.__doc__ or ""), f"verify.{name} has no example in its docstring"
    assert not any(doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test).failed for test in tests)


def test_every_public_member_of_the_model_has_a_docstring():
    members = (member for name, member in inspect.getmembers(verify.Model) if not name.startswith("_"))
    assert [member for member in members if not member.__doc__] == []
