PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
PIP_INSTALL := pip install -q --disable-pip-version-check
INSTALLED := $(VENV)/.installed

.PHONY: setup demo test lint test-packaging test-interop test-harness bench docs

# An editable install has no bytecode, and where PYTHONDONTWRITEBYTECODE is set it would never get any.
setup: $(INSTALLED)
	@$(BIN)/python -m compileall -q workspace_todo

demo: setup
	@$(BIN)/wtodo status

test: setup
	$(BIN)/pytest -q -rfEs -n auto

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

test-packaging: setup
	$(BIN)/pytest -q -rfEs -m packaging

test-interop: .peers/topydo/bin/topydo
test-interop: setup .peers/ai-todo-3.0.2/bin/ai-todo .peers/ai-todo-4.0.0b5/bin/ai-todo .peers/git/bin/git
	tests/harness/setup trackers
	tests/harness/debian
	$(BIN)/pytest -q -rfEs -n auto -m interop

test-harness: setup
	tests/harness/setup
	tests/harness/isolated $(BIN)/pytest -q -rfEs -m harness

docs: setup
	$(BIN)/python docs/generate.py

# wtodo is installed as a user would install it, beside its peers. One that cannot be installed is left out.
bench:
	$(PYTHON) -m venv .peers/bench
	.peers/bench/bin/$(PIP_INSTALL) -c constraints.txt .
	-.peers/bench/bin/$(PIP_INSTALL) -c constraints.txt gita
	-command -v task || { cd .peers/bench && apt-get download taskwarrior && dpkg -x taskwarrior_*.deb taskwarrior; }
	.peers/bench/bin/python benchmarks/run.py $(ONLY)

.peers/ai-todo-%/bin/ai-todo:
	$(PYTHON) -m venv .peers/ai-todo-$*
	.peers/ai-todo-$*/bin/$(PIP_INSTALL) ai-todo==$*

.peers/topydo/bin/topydo:
	$(PYTHON) -m venv .peers/topydo
	.peers/topydo/bin/$(PIP_INSTALL) topydo==0.16

# For reftable repos, which need git 2.45.
.peers/git/bin/git:
	micromamba create --yes --quiet --root-prefix "$(CURDIR)/.peers/mamba" --prefix "$(CURDIR)/.peers/git" \
		--override-channels --channel conda-forge 'git>=2.45'

$(INSTALLED): pyproject.toml constraints.txt
	$(PYTHON) -m venv $(VENV)
	$(BIN)/$(PIP_INSTALL) -c constraints.txt -e '.[mcp,dev]'
	@touch $@
