# Needs only Python 3.11+ and make. uv is installed into .tools/ unless it is on the PATH.

PYTHON ?= python3
ifeq ($(shell command -v uv 2>/dev/null),)
UV := .tools/bin/uv
TOOLS := $(UV)
else
UV := uv
endif
RUN := $(UV) run --frozen
# The versions for which the lock has wheels. pyproject.toml narrows them for the tests.
LOCKED_PYTHONS := >=3.11,<3.16

C_FILES = $(shell find runtime examples -name '*.[ch]')
C_FLAGS := -std=c11 -Iruntime/include -Iruntime/src -Wall -Wextra -Wpedantic -Wshadow -Wvla

.PHONY: demo docs test lint installed benchmark

demo: $(TOOLS)
	$(RUN) --no-dev --python '$(LOCKED_PYTHONS)' playprint demo

# The variable silences the theme's notice about its successor.
docs: $(TOOLS)
	NO_MKDOCS_2_WARNING=1 $(RUN) --no-dev --group docs --python '$(LOCKED_PYTHONS)' mkdocs build
	@echo "Open $(CURDIR)/site/index.html in a browser."

test: $(TOOLS)
	$(RUN) pytest --numprocesses auto --maxprocesses 4 --dist loadfile

lint: $(TOOLS)
	$(UV) lock --check
	$(RUN) ruff check
	$(RUN) ruff format --check
	$(RUN) mypy src docs/hooks
	$(RUN) lint-imports
	$(RUN) clang-format --dry-run --Werror --style=file:runtime/.clang-format $(C_FILES)
	$(RUN) clang-tidy --quiet --config-file=runtime/.clang-tidy $(filter %.c,$(C_FILES)) -- $(C_FLAGS)

# FROM=git tries the last commit, from a local git URL, in place of a wheel.
# FROM=lowest tries a wheel with the lowest version of each dependency that pyproject.toml allows.
installed: $(TOOLS)
	$(RUN) python .ci/installed.py $(UV) $(or $(FROM),wheel)

# The peers stay out of the lock, as aeon pins older versions of NumPy and Numba.
benchmark: $(TOOLS)
	$(RUN) --with "aeon>=1.6" --with "river>=0.22" python -m benchmarks $(ONLY)

# Debian's Python comes without venv, and some others without pip, so either will do.
.tools/bin/uv:
	($(PYTHON) -m venv .tools && .tools/bin/python -m pip install --quiet uv) || \
	(rm -rf .tools && $(PYTHON) -m pip install --quiet --target .tools uv)
