PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint bench wheel-check

run: .venv/run-ready
	$(BIN)/nameclf app

test: .venv/dev-ready
	$(BIN)/pytest

lint: .venv/dev-ready
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

# All of it, or some parts: make bench PARTS="book pages"
bench: .venv/bench-ready
	$(BIN)/python -m benchmarks $(PARTS)

wheel-check: .venv/dev-ready
	$(BIN)/pytest -m install

.venv/run-ready: requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -r requirements.txt -e .
	touch $@

.venv/dev-ready: .venv/run-ready requirements-dev.txt
	$(BIN)/pip install -r requirements-dev.txt
	touch $@

.venv/bench-ready: .venv/dev-ready benchmarks/requirements.txt
	$(BIN)/pip install -r benchmarks/requirements.txt
	touch $@
