PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALLED := $(VENV)/.installed

.PHONY: setup demo test lint test-packaging test-interop

# An editable install has no bytecode, and where PYTHONDONTWRITEBYTECODE is set it would never get any.
setup: $(INSTALLED)
	@$(BIN)/python -m compileall -q workspace_todo

demo: setup
	@$(BIN)/wtodo status

test: setup
	$(BIN)/pytest -q -n auto

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

test-packaging: setup
	$(BIN)/pytest -q -m packaging

test-interop: setup .peers/ai-todo-3.0.2/bin/ai-todo .peers/ai-todo-4.0.0b5/bin/ai-todo
	$(BIN)/pytest -q -n auto -m interop

.peers/ai-todo-%/bin/ai-todo:
	$(PYTHON) -m venv .peers/ai-todo-$*
	.peers/ai-todo-$*/bin/pip install -q --disable-pip-version-check ai-todo==$*

$(INSTALLED): pyproject.toml constraints.txt
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install -q --disable-pip-version-check -c constraints.txt -e '.[mcp,dev]'
	@touch $@
