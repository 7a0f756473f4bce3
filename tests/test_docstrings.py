"""Every public function and method says what it takes, gives and does, with an example."""

import dataclasses
import inspect
import re

import pytest

import playprint as pp


def public_callables():
    for name in pp.__all__:
        value = getattr(pp, name)
        if inspect.isfunction(value):
            yield name, value
        elif inspect.isclass(value) and value is not pp.World and not issubclass(value, Exception):
            if name.endswith("Model") and not dataclasses.is_dataclass(value):
                yield name, value
            members = inspect.getmembers(value, inspect.isroutine)
            yield from ((f"{name}.{own}", each) for own, each in members if own[0] != "_")
    yield "ward", pp.clustering.ward


PUBLIC = dict(public_callables())


@pytest.mark.parametrize("name", PUBLIC)
def test_a_docstring_has_the_arguments_the_result_and_an_example(name):
    function = PUBLIC[name]
    text, signature = inspect.getdoc(function), inspect.signature(function)
    arguments = [each for each in signature.parameters if each != "self"]
    assert [
        each for each in arguments if not re.search(rf"^ +[*\w, ]*\b{each}\b[\w, ]*:", text, re.M)
    ] == []
    if not inspect.isclass(function) and signature.return_annotation is not None:
        assert "Returns:" in text
    assert ">>>" in text
