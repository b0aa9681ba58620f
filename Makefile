PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint bench screenshot

run: .venv/installed
	$(BIN)/shortlist

test: .venv/installed-dev
	$(BIN)/pytest -n auto

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports

bench: .venv/installed
	$(if $(CORPUS),,$(error Name a JSON Lines corpus: make bench CORPUS=papers.jsonl.gz))
	$(BIN)/python benchmarks/run.py $(CORPUS) $(ONLY)

screenshot: .venv/installed
	$(BIN)/python docs/make_screenshot.py

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing shortlist into .venv ..."
	@$(BIN)/pip install --quiet --disable-pip-version-check --prefer-binary -c constraints.txt -e .
	@$(BIN)/python -m compileall -q shortlist db tui
	@touch $@

.venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/pip install --quiet --disable-pip-version-check --prefer-binary -c constraints.txt -e ".[dev]"
	@touch $@ .venv/installed
