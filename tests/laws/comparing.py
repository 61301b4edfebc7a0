"""Setting two outcomes side by side."""

import math


def leaves(value):
    """Each number and text of an outcome, by its path."""
    return dict(_walk(value, ""))


def _walk(value, path):
    if isinstance(value, dict | list):
        for key, each in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _walk(each, f"{path}/{key}")
    else:
        yield path, value


def without(value, *keys):
    """At any depth."""
    if isinstance(value, dict):
        return {key: without(each, *keys) for key, each in value.items() if key not in keys}
    return [without(each, *keys) for each in value] if isinstance(value, list) else value


def without_test(result):
    """Also without the verdict on each calibration, which rests on the test if there is one."""
    mappings = {"mappings": without(result["mappings"], "conclusion")} if "mappings" in result else {}
    return without(result | mappings, "test")


def figures(outcome):
    """Every number, without the words on where the rows came from."""
    tables = {key: section["tables"] for key, section in outcome.get("sections", {}).items() if key != "flow"}
    return {"result": without(outcome["result"], "notes"), "tables": tables}


def _is_same(first, second):
    if isinstance(first, float | int) and isinstance(second, float | int):
        return math.isclose(first, second, rel_tol=1e-6, abs_tol=1e-9)
    return first == second


def assert_same(found, expected):
    if found == expected:
        return
    found, expected = leaves(found), leaves(expected)
    pairs = {path: (found.get(path, "absent"), expected.get(path, "absent")) for path in expected | found}
    different = [f"{path}: {pair[0]!r}, and not {pair[1]!r}" for path, pair in pairs.items() if not _is_same(*pair)]
    assert not different, "\n".join([f"{len(different)} differences", *different[:8]])


def applies(condition):
    """To the runs for whose command and set of options this is true."""

    def mark(test):
        test.applies = condition
        return test

    return mark
