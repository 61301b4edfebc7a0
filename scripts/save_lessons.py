"""Run the experiments of lessons 8 to 10, and save them. Do so again after changing their controls or their methods."""

import json

from threadpoolctl import threadpool_limits

from rarity_core.lessons.course import FITTED_FILE
from rarity_core.lessons.fitted import experiments

if __name__ == "__main__":
    with threadpool_limits(1):
        lines = [f'"{name}":{json.dumps(run(), separators=(",", ":"))}' for name, run in experiments().items()]
    FITTED_FILE.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")
