# Thin targets over the `deckproof` command. Each sets up whatever it needs; see `make help`.

# The default Python or, if that is too old, one that has its version in its name.
IS_RECENT := -c 'import sys; sys.exit(sys.version_info < (3, 11))'
PYTHON ?= $(shell for name in python3 $(addprefix python3.,15 14 13 12 11 16 17); do $$name $(IS_RECENT) 2>/dev/null && break; done; echo $$name)
DECKPROOF := .venv/bin/deckproof

ifneq ($(wildcard ../shared/data/.),)
export DECKPROOF_DATA_DIR ?= ../shared/data
endif
# These reach a command as one quoted word, whatever they hold.
override export DECK := $(value DECK)
override export PAGE := $(value PAGE)
override export REF := $(or $(value REF),HEAD)

.PHONY: build serve plan verify diff check pdf test bench clean help

build: .venv/ready ## Build what changed; DECK=name builds one deck
	@$(DECKPROOF) build -- "$$DECK"

serve: .venv/ready ## Preview a draft that follows every save; DECK=name opens that deck
	@$(DECKPROOF) serve -- "$$DECK"

plan: .venv/ready ## Print each meeting's pacing
	@$(DECKPROOF) plan

verify: .venv/ready ## Recompute everything, and compare it with the record and the built decks
	@$(DECKPROOF) verify

diff: .venv/ready ## List what changed since a git revision: REF=main; PAGE=file.html shows the slides
	@$(DECKPROOF) diff --page="$$PAGE" -- "$$REF"

check: .venv/ready ## Check every slide's layout and accessibility in a browser
	@$(DECKPROOF) check

pdf: .venv/ready ## Write student handouts and instructor booklets; DECK=name for one deck
	@$(DECKPROOF) pdf -- "$$DECK"

test: .venv/test-ready ## Run the linter, the type checker and the tests
	.venv/bin/python -m ruff check .
	.venv/bin/python -m ruff format --check .
	.venv/bin/python -m mypy
	.venv/bin/python -m pytest -n 2

bench: .venv/ready .venv-bench/ready ## Time builds and previews beside Quarto
	@.venv-bench/bin/python -P -m bench

clean: .venv/ready ## Remove what builds have made
	@$(DECKPROOF) clean

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z]+:.*## / { printf "  make %-7s %s\n", $$1, $$2 }' Makefile

# The link to the engine is relative, so the folder may move and may have any name. A .pth file would
# not do, as Python skips one that iCloud has hidden.
define environment
	@$(PYTHON) $(IS_RECENT) 2>/dev/null || { echo "deckproof needs Python 3.11 or later. Install one, or name it: make PYTHON=/path/to/python3" >&2; exit 1; }
	@echo "Setting up $(@D); this takes a minute, once" >&2
	@$(PYTHON) -m venv --clear $(@D)
	@$(@D)/bin/python -m pip install --quiet --disable-pip-version-check -r $< >&2
	@for site in $(@D)/lib/python*/site-packages; do ln -s ../../../../scripts/deckproof ../../../../scripts/bench "$$site"; done
endef

.venv/ready: requirements.txt
	$(environment)
	@.venv/bin/python -m compileall -q scripts/deckproof
	@printf '#!/bin/sh\nexec "$${0%%/*}/python" -P -m deckproof "$$@"\n' > $(DECKPROOF)
	@chmod +x $(DECKPROOF)
	@touch $@

.venv/test-ready: tests/requirements.txt .venv/ready
	@echo "Installing the test tools" >&2
	@.venv/bin/python -m pip install --quiet --disable-pip-version-check -r $< >&2
	@touch $@

.venv-bench/ready: scripts/bench/requirements.txt requirements.txt
	$(environment)
	@touch $@
