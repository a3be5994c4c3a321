PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin

.PHONY: report test bench

report: $(VENV)/plain.installed
	$(BIN)/bethe-verify report

test: $(VENV)/test.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest -n auto --dist loadgroup

bench: $(VENV)/bench.installed
	$(BIN)/python -m benchmarks $(TOPICS)

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/%.installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".$(if $(filter-out plain,$*),[$*])"
	touch $@
