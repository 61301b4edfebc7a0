"""How people write numbers and missing values. The patterns suit both Python's `re` and Arrow's RE2."""

import re

# Compared in lower case. "None" and "-" are classes in a column of text, so they are missing only among numbers.
MISSING_TEXT = frozenset({"", "na", "n/a", "n.a.", "#n/a", "nan", "null", "<na>", "<null>", "(null)", "\\n", "?", "."})
MISSING_NUMBER = MISSING_TEXT | {"none", "nil", "missing", "-", "--", "–", "—", "-nan"}
MISSING_NUMBER |= {"#div/0!", "#value!", "#num!", "#null!", "#ref!", "#name?"}

OTHER_MARK = {".": ",", ",": "."}
SPACE = "[ \u00a0\u202f\u2009]"
CURRENCY = "[$€£¥₺]"
LIMIT = f"(?:[<>]=?|[≤≥]){SPACE}?"


def _number(mark: str) -> str:
    grouped = rf"[1-9][0-9]{{0,2}}(?:(?:[{OTHER_MARK[mark]}][0-9]{{3}})+|(?:(?:{SPACE}|['’])[0-9]{{3}})+)"
    digits = f"(?:(?:[0-9]+|{grouped})(?:[{mark}][0-9]*)?|[{mark}][0-9]+)"
    sign = "[-+−]?"
    forms = (
        f"{sign}{digits}(?:[eE]{sign}[0-9]+|{SPACE}?%|{SPACE}?{CURRENCY})?",
        f"{sign}(?:%|{CURRENCY}){SPACE}?{digits}",  # Turkish puts the percent sign first
        f"{CURRENCY}{sign}{digits}",
        f"{sign}(?:(?i:inf|infinity)|∞)",
    )
    return f"^(?:{LIMIT})?(?:{'|'.join(forms)})$"


NUMBER = {mark: _number(mark) for mark in OTHER_MARK}
ANY_NUMBER = "|".join(NUMBER.values())
_ANY_NUMBER = re.compile(ANY_NUMBER)
# A number with one of these reads as 1.234 under one decimal mark and as 1234 under the other.
TWO_READINGS = "^[^0-9.,]*[1-9][0-9]{0,2}[.,][0-9]{3}(?:$|[^0-9.,])"


def is_number(cell: str) -> bool:
    return _ANY_NUMBER.match(cell) is not None
