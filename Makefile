PYTHON ?= python3
LOCAL_UV := .tools/bin/uv
UV := $(or $(shell command -v uv),$(LOCAL_UV))
RUN := $(UV) run --frozen

.PHONY: run test lint bench screenshots

run: $(UV)
	@$(RUN) --no-dev initquiz

test: $(UV)
	$(RUN) pytest -q -n auto

lint: $(UV)
	$(RUN) ruff check .
	$(RUN) ruff format --check .
	$(RUN) mypy
	$(RUN) lint-imports

$(LOCAL_UV):
	$(PYTHON) -m pip install --quiet --target .tools uv
