import os
import platform
import sys
from importlib import import_module

NAMES = (
    "drag",
    "ranking",
    "cleaning",
    "scale",
    "large",
    "whole_jobs",
    "reading",
    "start",
    "comparison",
    "medicare",
    "estimates",
    "pages",
    "fairness",
    "classroom",
    "coverage",
    "risk_models",
    "readers",
    "catalogue",
    "power",
    "search",
    "markers",
)

if __name__ == "__main__":
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    for name in sys.argv[1:] or NAMES:
        module = import_module(f"benchmarks.{name}")
        print(f"\n{module.__doc__}")
        module.main()
