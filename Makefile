PYTHON ?= python3
export PYTHON

.PHONY: quick record test lint compiled test-old demo bench

test: lint compiled
	scripts/toolchain pytest -n 2

# Every test that needs no binary. Plans are replayed from tests/recordings.
quick: lint compiled
	QUICK_TESTS=1 .venv/bin/pytest -q -n 2

# Makes the recordings anew, on the real binary.
record: compiled
	RECORD_PLANS=1 scripts/toolchain pytest -q -k recording_is_fresh

lint: .venv/ready
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy
	.venv/bin/lint-imports

# The tests that run on each binary, on the oldest supported releases.
test-old: compiled
	scripts/toolchain --old pytest -n 2 -m each_binary --binaries terraform-1.3.9,terraform-1.5.7,tofu-1.9.1

demo: compiled
	@scripts/toolchain bash examples/demo.sh

bench: .venv/ready
	scripts/toolchain python benchmarks/run.py $(ONLY)

# The tests start tfguard a thousand times. Under PYTHONDONTWRITEBYTECODE each start would compile it again.
compiled: .venv/ready
	@.venv/bin/python -m compileall -q tfguard policies

.venv/ready: pyproject.toml
	$(PYTHON) -m venv .venv
	.venv/bin/pip install --quiet --disable-pip-version-check --editable '.[dev]'
	touch $@
