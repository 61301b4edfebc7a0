"""Types that say how a field is stored. They load pydantic, which is slow to import, only when a file is read."""

import sys
from typing import Annotated, Any

from rarity_core.inference.intervals.estimate import json_number


class ByKind:
    """Marks a union of classes that their field `kind` tells apart."""

    def __get_pydantic_core_schema__(self, source: Any, handler: Any) -> Any:
        from pydantic import Field

        return handler.generate_schema(Annotated[source, Field(discriminator="kind")])


def _number(value: object) -> float:
    if value not in ("inf", "-inf") and (type(value) not in (int, float) or not abs(value) <= sys.float_info.max):  # type: ignore[arg-type]
        raise ValueError('it must be a number, "inf" or "-inf"')
    return float(str(value))


class _MayBeInfinite:
    def __get_pydantic_core_schema__(self, source: Any, handler: Any) -> Any:
        from pydantic import PlainSerializer, PlainValidator

        return handler.generate_schema(Annotated[Any, PlainValidator(_number), PlainSerializer(json_number)])


Unbounded = Annotated[float, _MayBeInfinite()]
