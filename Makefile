# Each target sets up what it needs in .venv. To choose the interpreter: make PYTHON=python3.13
PYTHON ?= python3

# Relative paths throughout, so that the checkout's own path may contain spaces.
VENV := .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --compile
# Tools that walk stencil_opt/ skip its links to the top-level folders unless they are named.
SOURCE := stencil_opt $(addprefix stencil_opt/,dialects passes frontends backends)

.PHONY: demo test lint bench clean bytecode

demo: bytecode
	@$(BIN)/stencil-run examples/poisson.exa1

test: $(VENV)/development.stamp bytecode
	$(BIN)/pytest
	$(BIN)/lit --succinct --verbose lit/

lint: $(VENV)/development.stamp
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/basedpyright --pythonpath $(BIN)/python $(SOURCE)
	$(BIN)/lint-imports --no-logo

# For a quick look: make bench BENCH_OPTIONS="--level-2d 9 --level-3d 6 --rounds 3"
bench: bytecode
	@$(BIN)/python -m benchmarks $(BENCH_OPTIONS)

clean:
	rm -rf $(VENV) build dist *.egg-info
	rm -rf .hypothesis .import_linter_cache .pytest_cache .ruff_cache
	find . -name __pycache__ -prune -exec rm -rf {} +

# Setting up writes to standard error only: standard output belongs to the program.
# It starts from an empty environment, so that a dropped dependency is really gone.
$(VENV)/runtime.stamp: pyproject.toml requirements-dev.txt
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or \
		sys.exit("stencil-opt needs Python 3.11 or later: make PYTHON=/path/to/python3")'
	@echo "Installing stencil-opt into $(VENV)" >&2
	@$(PYTHON) -m venv --clear $(VENV) >&2
	@$(INSTALL) --constraint requirements-dev.txt --editable . >&2
	@touch $@

$(VENV)/development.stamp: $(VENV)/runtime.stamp
	@echo "Installing the development tools into $(VENV)" >&2
	@$(INSTALL) --requirement requirements-dev.txt >&2
	@touch $@

# pip compiles the dependencies, but not an editable install. Where PYTHONDONTWRITEBYTECODE is
# set, every process would compile our source anew.
bytecode: $(VENV)/runtime.stamp
	@$(BIN)/python -m compileall -q $(SOURCE) >&2
