PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin

REPORTS = $(dir $(shell find $(wildcard reports examples) -name results.json | sort))

.PHONY: report examples test quick bench bench-quick coq

report: $(VENV)/plain.installed
	$(BIN)/bethe-verify report

examples: $(VENV)/plain.installed
	for name in $(basename $(notdir $(wildcard examples/*.py))); do \
		$(BIN)/bethe-verify report --file examples/$$name.py --out examples/reports/$$name || exit 1; \
	done

test: $(VENV)/test.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python -m compileall -q verify proofs_checks
	$(BIN)/pytest -n auto --dist loadgroup

quick: $(VENV)/test.installed
	$(BIN)/pytest -n auto --dist loadgroup -m "not slow"

bench: $(VENV)/bench.installed
	$(BIN)/python -m benchmarks $(TOPICS)

bench-quick: $(VENV)/bench.installed
	$(BIN)/python -m benchmarks --quick $(TOPICS) $(if $(EARLIER),--earlier $(EARLIER))

coq: $(VENV)/plain.installed
	for report in $(REPORTS); do \
		$(BIN)/bethe-verify coq $$report --out build/coq/$$report && $(MAKE) -C build/coq/$$report || exit 1; \
	done

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/%.installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".$(if $(filter-out plain,$*),[$*])"
	touch $@
