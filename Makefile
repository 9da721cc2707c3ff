PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
# The public vaults and labelled sets that the benchmarks read; see docs/benchmarks.md.
DATA ?= ../shared/data
# A folder whose node_modules has the agents' own programs; they are installed there if it has none.
CLIENTS ?= build/clients

.PHONY: clients demo test check docs bench stress windows

demo: $(VENV)/.installed
	$(BIN)/vk --vault sample_vault search "how do we stop a swarm" --limit 3
	$(BIN)/vk --vault sample_vault links "Swarm control"
	$(BIN)/vk --vault sample_vault lint

test: $(VENV)/.installed-dev
	$(BIN)/python -m pytest -n auto

check: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports

docs: $(VENV)/.installed
	$(BIN)/python -m vault_kit.cli._reference docs/commands.md
	$(BIN)/python -m vault_kit.checks.reference > docs/rules.md
	$(BIN)/python -m vault_kit.serve.mcp.server > vault_kit/serve/mcp/tools.json

bench: $(VENV)/.installed-dev
	$(BIN)/python benchmarks/speed.py $(DATA)
	$(BIN)/python benchmarks/ranking.py $(DATA)
	$(BIN)/python benchmarks/sources.py $(DATA)

stress: $(VENV)/.installed-dev
	$(BIN)/python -m benchmarks.stress $(DATA)

windows:
	PYTHON=$(PYTHON) .ci/windows

clients: $(VENV)/.installed-dev $(CLIENTS)/node_modules
	tests/clients/isolated CLIENTS="$(abspath $(CLIENTS))" $(BIN)/python -m pytest tests/clients/drive.py $(ARGS)

$(CLIENTS)/node_modules:
	npm install --prefix $(CLIENTS) --ignore-scripts @anthropic-ai/claude-code@2.1.358 @openai/codex@0.177.3 \
		@google/gemini-cli@0.72.0 opencode-ai@1.19.5

$(VENV)/pyvenv.cfg:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml $(VENV)/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

$(VENV)/.installed-dev: pyproject.toml $(VENV)/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@ $(VENV)/.installed
