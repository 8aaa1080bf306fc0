PYTHON ?= python3
JUDGE ?= local
BIN := .venv/bin

.PHONY: install demo demo-agent test test-services lint

install: .venv/installed

.venv/installed: pyproject.toml constraints.txt
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt pip
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[all,dev]'
	touch $@

demo: install
	$(BIN)/python -m examples.demo --judge $(JUDGE)

demo-agent: install
	$(BIN)/python -m examples.support

test: install
	$(BIN)/pytest --numprocesses auto --maxprocesses 4

test-services: install
	.ci/services
	$(BIN)/pytest -m services

lint: install build/namespace
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	PYTHONPATH=build/namespace $(BIN)/lint-imports --no-cache

# Static tools cannot follow the editable install, so they get the namespace as three links.
build/namespace:
	mkdir -p $@/factbound
	ln -s ../../../guard ../../../scoring ../../../replay $@/factbound
