PYTHON ?= python3
# To use an environment that already has everything, such as conda's: make test BIN=$CONDA_PREFIX/bin
BIN ?= .venv/bin
READY := $(if $(filter .venv/bin,$(BIN)),.venv/ready)
export PATH := $(abspath $(BIN)):$(PATH)
export OPENBLAS_NUM_THREADS := 1

.PHONY: demo test lab notebooks edit pins

demo: $(READY)
	$(BIN)/linreg-course demo

test: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy course
	$(BIN)/lint-imports
	PYTHONPATH="$(CURDIR)/tests/quick_imports$${PYTHONPATH:+:$$PYTHONPATH}" \
		$(BIN)/pytest -n 3 --dist loadfile --no-loadscope-reorder tests source \
		--nbval --nbval-current-env --nbval-sanitize-with tests/nbval.cfg

lab: $(READY)
	$(BIN)/linreg-course build
	$(BIN)/jupyter lab --allow-root

# After editing a source notebook: run each one afresh, then regenerate the releases.
notebooks: $(READY)
	LINREG_STILL=1 $(BIN)/jupyter nbconvert --to notebook --execute --inplace \
		--ExecutePreprocessor.record_timing=False --ExecutePreprocessor.coalesce_streams=True \
		$(or $(NOTEBOOK),source/*/*.ipynb)
	$(BIN)/linreg-course build

# Edit a lesson as text, write it back and run it: make edit NOTEBOOK=source/03-losses/losses.ipynb
edit: $(READY)
	@test -f "$(NOTEBOOK)" || { echo "Name the lesson: make edit NOTEBOOK=source/…/….ipynb"; exit 1; }
	@test ! -e .lesson.py || { echo "An earlier edit is in .lesson.py: move or delete it."; exit 1; }
	$(BIN)/jupytext --to py:percent --output .lesson.py $(NOTEBOOK)
	$(or $(EDITOR),vi) .lesson.py
	$(BIN)/jupytext --to ipynb --update --output $(NOTEBOOK) .lesson.py
	rm .lesson.py
	$(MAKE) notebooks

# After editing the dependencies in pyproject.toml.
pins: $(READY)
	$(BIN)/python -m pip install --quiet uv
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --extra test \
		--no-header --no-annotate pyproject.toml --output-file requirements.txt

.venv/ready: requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	.venv/bin/python -m pip install --quiet --requirement requirements.txt
	.venv/bin/python -m pip install --quiet --no-deps --no-build-isolation --editable .
	touch $@
