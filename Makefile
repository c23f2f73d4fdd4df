PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
PIP_INSTALL := pip install -q --disable-pip-version-check
INSTALLED := $(VENV)/.installed

.PHONY: setup demo test lint test-packaging test-interop test-harness test-windows bench docs

# An editable install has no bytecode, and where PYTHONDONTWRITEBYTECODE is set it would never get any.
setup: $(INSTALLED)
	@$(BIN)/python -m compileall -q workspace_todo

demo: setup
	@$(BIN)/wtodo status

test: setup
	PYTHONUTF8=1 $(BIN)/pytest -q -rfEs -n auto

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

test-packaging: setup
	$(BIN)/pytest -q -rfEs -m packaging

test-interop: .peers/forges/bin/gitea .peers/topydo/bin/topydo .peers/tools/bin/pwsh
test-interop: setup .peers/ai-todo-3.0.2/bin/ai-todo .peers/ai-todo-4.0.0b5/bin/ai-todo .peers/git/bin/git
	tests/harness/setup trackers
	tests/harness/setup github-api
	tests/harness/debian
	.peers/tools/bin/actionlint -shellcheck .peers/tools/bin/shellcheck
	$(BIN)/pytest -q -rfEs -n auto -m interop

test-harness: setup .peers/tools/bin/pwsh
	tests/harness/setup
	tests/harness/isolated $(BIN)/pytest -q -rfEs -m harness

# The first run builds git, which takes minutes. `make test-windows TESTS=tests` runs every test under wine.
TESTS ?= tests/windows
test-windows: setup
	tests/windows/setup $(BIN)/python
	tests/windows/wine python -m pytest -q -rfE -n 2 $(TESTS)

docs: setup
	$(BIN)/python docs/generate.py
	$(BIN)/python plugins/generate.py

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

.peers/tools/bin/pwsh:
	micromamba create --yes --quiet --root-prefix "$(CURDIR)/.peers/mamba" --prefix "$(CURDIR)/.peers/tools" \
		--override-channels --channel conda-forge powershell actionlint shellcheck

# For reftable repos, which need git 2.45.
.peers/git/bin/git:
	micromamba create --yes --quiet --root-prefix "$(CURDIR)/.peers/mamba" --prefix "$(CURDIR)/.peers/git" \
		--override-channels --channel conda-forge 'git>=2.45'

# Each is one program that needs no library.
.peers/forges/bin/gitea:
	micromamba create --yes --quiet --root-prefix "$(CURDIR)/.peers/mamba" --prefix "$(CURDIR)/.peers/forges" \
		--override-channels --channel conda-forge --no-deps gitea=1.25.5 gh=2.102.0

$(INSTALLED): pyproject.toml constraints.txt
	$(PYTHON) -m venv $(VENV)
	$(BIN)/$(PIP_INSTALL) -c constraints.txt -e '.[mcp,dev]'
	@touch $@
