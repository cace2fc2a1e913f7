# Every target sets up what it needs, into .venv and the user's cache.
PYTHON ?= python3
DIR ?= runs/demo
BIN := .venv/bin
export PATH := $(CURDIR)/$(BIN):$(PATH)

.PHONY: demo test test-browser test-install test-lerobot bench-lerobot bench-demo bench-run bench-baselines bench-policy bench-aim bench-cameras bench-full-size bench-arms lab chapters docs export

# A workspace that has been begun keeps its own choices.
DEMO = $(shell test -e "$(DIR)/config.yaml" || echo --from-recordings --task place_mouse_pad:colored)

demo: .venv/.core  ## From the stand-in rig's recordings to tried policies. ARGS="--task shake_bottle" gives other options.
	$(BIN)/compsim demo "$(DIR)" $(or $(ARGS),$(DEMO))

test: .venv/.dev  ## Every notebook, ruff, mypy, and that compsim/ matches nbs/.
	@$(BIN)/python tools/run_tests.py

test-browser: .venv/.dev  ## The widgets, clicked through in JupyterLab. Needs Chromium.
	$(BIN)/python tools/check_widgets.py

test-install: .venv/.dev  ## The demo from a wheel and from a git URL, in empty environments.
	$(BIN)/python tools/check_install.py $(ARGS)

test-lerobot: .venv/.dev  ## Exports, read and trained on by lerobot in an environment of its own (7 GB).
	$(BIN)/python tools/check_lerobot.py

bench-lerobot: .venv/.dev  ## The policy's speed beside LeRobot's, in that same environment.
	$(BIN)/python tools/bench_lerobot.py $(ARGS)

bench-demo: .venv/.dev  ## The demo's time, memory and successes beside the first release's (a quarter of an hour).
	$(BIN)/python tools/measure_demo.py runs/measure $(ARGS)

bench-run: .venv/.dev  ## `compsim run` in the MuJoCo lab, on the stand-in and on real recordings (hours).
	$(BIN)/pip install --quiet -c constraints.txt mujoco
	$(BIN)/python tools/measure_run.py runs/measure $(ARGS)

bench-baselines: .venv/.dev  ## The MuJoCo lab: compsim beside simpler recipes, and from 3, 6 and 12 recordings (hours).
	$(BIN)/pip install --quiet -c constraints.txt mujoco
	$(BIN)/python tools/measure_policy.py runs/measure $(or $(ARGS),baselines growth)

bench-policy: .venv/.dev  ## Strong and weak policies, rehearsed and then tried (hours).
	$(BIN)/pip install --quiet -c constraints.txt mujoco
	$(BIN)/python tools/measure_policy.py runs/measure $(or $(ARGS),rehearsal)

bench-aim: .venv/.dev  ## After bench-run: where policies aim in the real Franka's held-out pictures (half an hour).
	$(BIN)/python tools/measure_aim.py runs/measure $(ARGS)

bench-cameras: .venv/.dev  ## After bench-run: `compsim run` with every camera, in the MuJoCo lab and on real recordings (hours).
	$(BIN)/pip install --quiet -c constraints.txt mujoco
	$(BIN)/python tools/measure_cameras.py runs/measure $(ARGS)

bench-full-size: .venv/.dev  ## After bench-run: pictures at the recordings' size, their scores and speed (half an hour).
	$(BIN)/python tools/measure_full_size.py runs/measure $(ARGS)

bench-arms: .venv/.dev  ## A block-placing task with the SO-101 and the Franka, on the stand-in.
	$(BIN)/python tools/measure_arms.py runs/measure $(ARGS)

lab: .venv/.dev  ## The tutorial, in JupyterLab.
	$(BIN)/jupyter lab nbs/01_calibration.ipynb --ServerApp.root_dir=. $(ARGS)

chapters: .venv/.dev  ## Run chapters 1 to 8 whole, and store their outputs. ARGS="4 5" chooses some.
	$(BIN)/python tools/run_chapters.py $(ARGS)

docs: .venv/.dev  ## The site, in _docs, and README.md.
	$(BIN)/python tools/build_docs.py
	$(BIN)/python tools/check_links.py

export: .venv/.dev  ## After editing a notebook: format and clean it, and write compsim/.
	$(BIN)/ruff format nbs tools setup.py
	$(BIN)/nbdev_clean
	$(BIN)/nbdev_export

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "compsim needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/.core: settings.ini setup.py constraints.txt | $(BIN)/pip
	@echo "Installing compsim into .venv. This takes a few minutes, once."
	$(BIN)/pip install --quiet -c constraints.txt -e .
	@touch $@

.venv/.dev: settings.ini setup.py constraints.txt | $(BIN)/pip
	@echo "Installing compsim and its tools into .venv. This takes a few minutes, once."
	$(BIN)/pip install --quiet -c constraints.txt -e '.[dev]'
	@touch $@ .venv/.core
