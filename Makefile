PYTHON ?= python3
LOCAL_UV := .tools/bin/uv
UV := $(or $(shell command -v uv),$(LOCAL_UV))
RUN := $(UV) run --frozen

.PHONY: run test test-lowest lint bench fuzz screenshots

run: $(UV)
	@$(RUN) --no-dev initquiz

test: $(UV)
	$(RUN) pytest -q -n auto

# The oldest libraries that pyproject.toml allows, with today's tools to test them.
test-lowest: $(UV)
	$(UV) venv --quiet --clear .tools/lowest
	$(UV) pip compile --quiet --resolution lowest-direct --no-deps --all-extras pyproject.toml -o .tools/lowest/floors.txt
	$(UV) pip install --quiet --python .tools/lowest -r .tools/lowest/floors.txt --group dev -e .
	UV=$(abspath $(UV)) .tools/lowest/bin/python -m pytest -q -n auto

lint: $(UV)
	$(RUN) ruff check .
	$(RUN) ruff format --check .
	$(RUN) mypy
	$(RUN) lint-imports

# clanki pins an older anki, so it gets an environment of its own.
bench: $(UV)
	$(UV) venv --quiet --allow-existing .tools/clanki
	$(UV) pip install --quiet --compile-bytecode --python .tools/clanki clanki==0.1.4
	$(RUN) python -m compileall -q initquiz
	$(RUN) python benchmarks/responsiveness.py
	$(RUN) python benchmarks/pictures.py
	$(RUN) python -m benchmarks.grading
	$(RUN) python -m benchmarks.code_answers
	$(RUN) python benchmarks/editing.py
	$(RUN) python -m benchmarks.teaching
	$(RUN) python -m benchmarks.serving
	$(RUN) python benchmarks/peers.py .tools/clanki/bin/clanki
	$(RUN) python benchmarks/large_jobs.py

fuzz: $(UV)
	$(RUN) python -m tests.fuzz

screenshots: $(UV)
	$(RUN) python -m docs.screenshots

$(LOCAL_UV):
	$(PYTHON) -m pip install --quiet --target .tools uv
