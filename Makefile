PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint tools generated

run: .venv/.base
	$(BIN)/benchlint check sample:heritage

test: lint tools
	PATH="$(CURDIR)/.tools/bin:$$PATH" $(BIN)/pytest -n 2 --dist loadfile --no-loadscope-reorder

# Chromium tests the HTML pages, LibreOffice the review sheets, and actionlint the documented workflow. Where one cannot
# be installed, its tests skip and say so.
tools:
	@if ! { command -v chromium && command -v soffice; } >/dev/null && command -v apt-get >/dev/null && [ "$$(id -u)" = 0 ]; then \
		apt-get update -qq && apt-get install -y -qq --no-install-recommends chromium libreoffice-calc >/dev/null; fi
	@if ! command -v actionlint >/dev/null && [ ! -x .tools/bin/actionlint ] && command -v micromamba >/dev/null; then \
		micromamba create --yes --quiet --prefix "$(CURDIR)/.tools" --channel conda-forge actionlint; fi

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

generated: .venv/.dev
	$(BIN)/python -m tests.surface

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.base: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet -e .
	touch $@

# torch is pinned for development only; the package itself accepts a range.
.venv/.dev: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet torch==2.13.0
	$(BIN)/pip install --quiet -e '.[models,documents,cluster,dev]'
	touch $@ .venv/.base
