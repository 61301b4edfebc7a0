"""Shows the codes of a statistical file by their labels."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

import pandas as pd

from rarity_core.data.labels import identity
from rarity_core.data.reading.cells import as_text
from rarity_core.messages import Note, joined, quoted

Labels = Mapping[str, str]  # by the code as text


def codes_named(words: list[str], labels: Labels) -> list[str]:
    wanted = set(map(identity, words))
    return [code for code, label in labels.items() if identity(label) in wanted]


def labelled(name: str, values: Any, labels: Labels) -> tuple[Any | None, tuple[Note, ...]]:
    """The column as labels, or None if it holds measurements: more than two numbers, not all of them labelled."""
    places, distinct = pd.factorize(values)
    codes = [as_text(value) for value in distinct]
    met = [code for code in codes if labels.get(code)]
    if not met:
        return None, ()
    if values.dtype.kind == "f" and len(codes) > max(2, len(met)):
        shown = joined([f"{code} ({quoted(labels[code], 30)})" for code in sorted(met, key=float)])
        text = (
            f"Column {quoted(name)} is read as numbers, including {shown}. Declare any that is no measurement missing."
        )
        return None, (Note("labelled_codes", text),)
    texts = [labels.get(code) or code for code in codes]
    uses = Counter(map(identity, texts))
    # Codes that share a label must stay different classes.
    texts = [text if uses[identity(text)] == 1 else f"{text} ({code})" for text, code in zip(texts, codes, strict=True)]
    return pd.array(texts, dtype="str").take(places, allow_fill=True), ()


def words_by_code(codes: Any, shown: Any) -> dict[float, str]:
    """Each number of a labelled column with its label."""
    pairs = pd.DataFrame({"code": codes, "word": shown}).dropna().drop_duplicates("code").sort_values("code")
    return dict(zip(pairs["code"].astype(float), pairs["word"], strict=True))
