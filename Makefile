PYTHON ?= python3
BIN := .venv/bin
CURRENT := 'import sys; sys.version_info < (3, 14) and sys.exit("nameclf needs Python 3.14 or later, and this is %d.%d. Name another: make run PYTHON=python3.14" % sys.version_info[:2])'
# Empty unless .venv was finished, in this folder, by a Python that is still there and new enough.
SOUND := $(shell [ "$$(cat .venv/run-ready 2>/dev/null)" = "$$(pwd -P)" ] && $(BIN)/python -c $(CURRENT) 2>/dev/null && echo yes)

.PHONY: run test accuracy lint bench builtin wheel-check rebuild

run: .venv/run-ready
	$(BIN)/nameclf app $(OPTIONS)

test: .venv/dev-ready
	$(BIN)/pytest --numprocesses=2 --dist=worksteal

lint: .venv/dev-ready
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

# All of it, or some parts: make bench PARTS="book pages"
bench: .venv/bench-ready
	$(BIN)/python -m benchmarks $(PARTS)

builtin: .venv/dev-ready
	rm -rf .venv/wheels
	$(BIN)/pip download --no-deps --require-hashes -r nameclf/building/wheels.txt -d .venv/wheels
	$(BIN)/python -m nameclf.building .venv/wheels

accuracy: .venv/dev-ready
	$(BIN)/pytest -m accuracy

wheel-check: .venv/dev-ready
	$(BIN)/pytest -m install

.venv/run-ready: requirements.txt pyproject.toml $(if $(SOUND),,rebuild)
	@rm -f $@
	$(BIN)/pip install -r requirements.txt -e .
	@pwd -P > $@

# In this folder pyenv refuses to run without the version in .python-version; outside it, any will do.
rebuild:
	@$(PYTHON) -c '' 2>/dev/null || cd /; $(PYTHON) -c $(CURRENT) && $(PYTHON) -m venv --clear "$(CURDIR)/.venv"

.venv/dev-ready: .venv/run-ready requirements-dev.txt
	$(BIN)/pip install -r requirements-dev.txt
	@touch $@

.venv/bench-ready: .venv/dev-ready benchmarks/requirements.txt
	$(BIN)/pip install -r benchmarks/requirements.txt
	@touch $@
