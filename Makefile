PYTHON ?= python3
BIN = .venv/bin
# Modules are compiled as they are first used, which is quicker than pip compiling them all.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test lint pytest stress conformance examples bench translations

run: .venv/.run
	$(BIN)/colosseum serve $(ARGS)

# Side by side, as the checks alone would leave a core idle.
test: .venv/.dev .tools/axe
	$(MAKE) --no-print-directory -j2 lint pytest

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

# Many tests wait on a server or a browser, so there are more workers than cores.
pytest: .venv/.dev .tools/axe
	$(BIN)/pytest -n 4 --dist worksteal $(ARGS)

stress: .venv/.dev
	$(BIN)/pip install -q -e '.[stress]'
	$(BIN)/pytest -m stress $(ARGS)

conformance: .venv/.dev .tools/conformance
	$(BIN)/pytest -m conformance $(ARGS)

# uv keeps each framework's environment in its own cache, apart from .venv.
examples: .venv/.dev
	$(BIN)/pip install -q -e '.[examples]'
	PATH="$(CURDIR)/$(BIN):$$PATH" $(BIN)/pytest -m examples $(ARGS)

bench: .venv/.dev
	$(BIN)/pip install -q -e '.[bench]'
	$(BIN)/python -m benchmarks $(ARGS)

# Lists new texts in the catalog, drops old ones, and compiles it.
translations: .venv/.dev
	$(BIN)/pybabel -q extract -F pyproject.toml -k phrase -k counted:1,2 --no-location --sort-output \
		-o .venv/messages.pot .
	$(BIN)/pybabel -q update -i .venv/messages.pot -d colosseum/translations --no-wrap \
		--no-fuzzy-matching --ignore-obsolete --ignore-pot-creation-date
	$(BIN)/pybabel compile -d colosseum/translations --statistics

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Colosseum needs Python 3.11 or newer: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/.run: pyproject.toml requirements.txt | $(BIN)/pip
	$(BIN)/pip install -q -e '.[eval]'
	touch $@

.venv/.dev: pyproject.toml requirements.txt | $(BIN)/pip
	$(BIN)/pip install -q --no-compile -e '.[eval,dev]'
	touch $@ .venv/.run

# Without npm, the accessibility tests skip; under CI they fail.
.tools/axe:
	-npm install --silent --no-package-lock --prefix $@ axe-core@4

# The suite needs Node 22 or newer. Where the system's is older, conda-forge's is used.
.tools/conformance:
	node -e 'process.exit(+(parseInt(process.versions.node) < 22))' \
		|| micromamba create -q -y -p $(CURDIR)/.tools/node -c conda-forge 'nodejs>=22'
	npm install --silent --no-package-lock --prefix $@ \
		handshake@npm:@modelcontextprotocol/conformance@0.1.16 \
		stateless@npm:@modelcontextprotocol/conformance@0.2.0-alpha.12
