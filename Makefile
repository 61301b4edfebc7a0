# `make run` and `make test` do all their own set-up, in .venv.
PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
OLDEST := .venv-oldest
# Two processes take the test files in order. By default the files with few tests would come last, and these
# are the slow browser tests, so that one process would finish them alone.
SIDE_BY_SIDE := -n 2 --dist loadfile --no-loadscope-reorder

.PHONY: run test test-thorough test-all test-oldest test-browsers test-installers lint bench constraints

run: $(VENV)/.product
	$(BIN)/rarity serve $(ARGS)

test: $(VENV)/.tools
	$(BIN)/pytest -q $(SIDE_BY_SIDE) -m "not thorough" $(ARGS)

# The other paths in a browser, the simulations and the slow variations, which `make test` leaves out.
test-thorough: $(VENV)/.tools
	$(BIN)/pytest -q $(SIDE_BY_SIDE) -m thorough $(ARGS)

test-all: $(VENV)/.tools
	$(BIN)/pytest -q $(SIDE_BY_SIDE) $(ARGS)

# The tests with every requirement at exactly its floor. Run it after changing requirements.txt.
test-oldest: $(OLDEST)/.tools
	$(OLDEST)/bin/pytest -q $(SIDE_BY_SIDE) $(ARGS)

# A smoke test in Firefox and WebKit. docs/architecture.md lists the programs that it needs.
test-browsers: $(VENV)/.tools
	$(BIN)/pip install -q -c constraints.txt -r requirements-browsers.txt
	$(BIN)/pytest -q tests/browser/other_browsers.py $(ARGS)

# Starts the product with uvx and pipx, which download the newest versions of its requirements.
test-installers: $(VENV)/.tools
	$(BIN)/pip install -q uv pipx
	$(BIN)/pytest -q tests/packaging/installers.py $(ARGS)

lint: $(VENV)/.tools node_modules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npx eslint rarity_core scripts
	npx prettier --check "{rarity_core,scripts}/**/*.{js,css}"

bench: $(VENV)/.tools
	$(BIN)/pip install -q -c constraints.txt -r requirements-bench.txt
	$(BIN)/python -m benchmarks $(ARGS)

# Pins the newest versions that the requirements allow. Run the tests before committing the result.
constraints:
	$(PYTHON) -m venv --clear $(VENV)
	$(BIN)/pip install -q -r requirements.txt -r requirements-dev.txt -r requirements-bench.txt -r requirements-browsers.txt
	$(BIN)/pip list --format=freeze --exclude pip --exclude setuptools > constraints.txt

$(VENV)/.product: requirements.txt constraints.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(0 if sys.version_info >= (3, 11) else "Rarity Lab needs Python 3.11 or newer: make run PYTHON=python3.12")'
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install -q -c constraints.txt -e .
	touch $@

$(VENV)/.tools: $(VENV)/.product requirements-dev.txt
	$(BIN)/pip install -q -c constraints.txt -r requirements-dev.txt
	touch $@

$(OLDEST)/.tools: requirements.txt requirements-dev.txt pyproject.toml
	$(PYTHON) -m venv --clear $(OLDEST)
	grep -o 'anywidget>=[0-9.]*' pyproject.toml | cat - requirements.txt | sed 's/>=/==/' > $(OLDEST)/floors.txt
	$(OLDEST)/bin/pip install -q -c $(OLDEST)/floors.txt -e . -r requirements-dev.txt
	touch $@

node_modules: package.json
	npm install --no-package-lock --no-audit --no-fund
	touch $@
