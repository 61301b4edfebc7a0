"""Every public estimator and miner documents its arguments, as scikit-learn does."""

import inspect
import re

import pytest

from rarity_core import estimators


def documented_parameters(docstring):
    """The names in the Parameters section that have both a type and a description."""
    _, _, after_heading = inspect.cleandoc(docstring).partition("\nParameters\n----------\n")
    section = re.split(r"\n[\w ]+\n-+\n", after_heading)[0]
    return re.findall(r"^(\w+) : \S.*\n +\S", section, flags=re.MULTILINE)


@pytest.mark.parametrize("name", estimators.__all__)
def test_it_documents_each_of_its_arguments_and_no_others(name):
    public = getattr(estimators, name)
    assert sorted(documented_parameters(public.__doc__)) == sorted(inspect.signature(public).parameters)
