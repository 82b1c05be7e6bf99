PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: install demo test check format pins

install: $(VENV)/.installed

$(VENV)/.installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@

demo: install
	@for question in \
		"What codes fit a business doing both software development and hardware retail?" \
		"can a foreigner run a gym in Bali?" \
		"cari warung sembako" \
		"audit 46511, 47401, 52291 PMA" \
		"when is LKPM due?"; \
	do printf '\n\033[1m$$ kbli-bot ask "%s"\033[0m\n' "$$question"; \
		$(BIN)/kbli-bot ask "$$question" || exit; \
	done

test: install
	$(BIN)/pytest --numprocesses 2 --dist worksteal

check: install
	$(BIN)/ruff format --check .
	$(BIN)/ruff check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(MAKE) test

format: install
	$(BIN)/ruff check --fix .
	$(BIN)/ruff format .

# Pins the newest versions that pyproject.toml allows. Those that depend on Python's are kept.
pins:
	$(PYTHON) -m venv --clear build/pins
	build/pins/bin/python -m pip install --quiet '.[dev]'
	grep python_version constraints.txt > build/pins/kept.txt
	build/pins/bin/python -m pip freeze --exclude kbli-bot --exclude numpy --exclude scipy \
		| sort -f - build/pins/kept.txt > constraints.txt
