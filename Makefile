# A thin front for CMake. Each target installs the Debian packages that it lacks.
JOBS ?= $(shell nproc 2>/dev/null || echo 2)
FUZZ_SECONDS ?= 600
# Debian's NumPy belongs to its own Python, which need not be the first on the path.
PYTHON ?= $(firstword $(wildcard /usr/bin/python3) python3)

clang = -DCMAKE_C_COMPILER=clang -DCMAKE_CXX_COMPILER=clang++ -DCMAKE_EXE_LINKER_FLAGS=-fuse-ld=lld
options_build/sanitized = $(clang) -DSINEW_TESTS=ON -DSINEW_SANITIZE=ON
options_build/fuzz = $(clang) -DSINEW_FUZZ=ON
# A short run borrows the library that the tests built; a long one is worth an optimized build.
fuzz_folder = $(if $(FUZZ_RUNS),build/sanitized,build/fuzz)

# $(call configure,FOLDER,MORE OPTIONS), $(call compile,FOLDER,TARGETS), $(call ctest,FOLDER)
configure = cmake -S . -B $(1) -G Ninja $(options_$(1)) $(2) --log-level=WARNING >/dev/null
compile = ninja -C $(1) -j $(JOBS) $(if $(MAKE_TERMOUT),,--quiet) $(2)
ctest = ctest --test-dir $(1) -j $(JOBS) --no-tests=error --timeout 600 --output-on-failure --output-junit results.xml
unittest = SINEW_BUILD=$(CURDIR)/build PYTHONPATH=$(CURDIR)/tests/cli $(PYTHON) -B -m unittest discover -s $(1) -p '*_test.py'

.PHONY: all test test-plain test-sanitized test-packages test-windows deb wheel windows fuzz lint format generate demo bench clean
.NOTPARALLEL:

all:
	@tools/install-packages build
	@$(call configure,build)
	@$(call compile,build)

test: test-plain test-sanitized

test-plain:
	@tools/install-packages build test
	@$(call configure,build,-DSINEW_TESTS=ON)
	@$(call compile,build)
	@$(call ctest,build)

test-sanitized:
	@tools/install-packages build test fuzz
	@$(call configure,build/sanitized)
	@$(call compile,build/sanitized)
	@$(call ctest,build/sanitized)

deb: all
	@tools/install-packages packages
	@packaging/debian/build

wheel: all
	@tools/install-packages packages
	@$(PYTHON) -B packaging/python/wheel_backend.py build build/libsinew.so

windows:
	@tools/install-packages build windows
	@JOBS=$(JOBS) packaging/windows/build

test-packages: deb
	@$(call unittest,tests/packages)

test-windows: all windows
	@tools/install-packages wine
	@$(call unittest,tests/windows)

# FUZZ_RUNS=N makes it a repeatable run of N inputs for each target. FUZZ_TARGETS picks among them.
fuzz:
	@tools/install-packages build fuzz
	@$(call configure,$(fuzz_folder))
	@$(call compile,$(fuzz_folder),fuzzers)
	@JOBS=$(JOBS) tests/fuzz/run $(fuzz_folder) $(if $(FUZZ_RUNS),runs $(FUZZ_RUNS),seconds $(FUZZ_SECONDS)) $(FUZZ_TARGETS)

lint:
	@tools/install-packages build lint
	@$(call configure,build/lint,-DSINEW_TESTS=ON)
	@JOBS=$(JOBS) tools/lint

format:
	@tools/install-packages lint
	@git ls-files -z -co --exclude-standard '*.[ch]' '*.cpp' | xargs -0 clang-format -i

# What follows from the operations' descriptions.
generate: all
	@build/sinew ops --markdown >docs/commands.md
	@$(PYTHON) -B tools/write_python_operations.py build/sinew >python/sinew/_operations.py
	@$(PYTHON) -B tools/check_promises.py --record

demo: all
	@build/make_sample_project demo
	@build/sinew batch demo/recipe.json
	@echo
	@echo "The clips (.fbx), their footsteps (.events.json) and their pictures (.png) are in $(CURDIR)/demo/out"
	@echo "They were made from demo/mocap and demo/mannequin.fbx by demo/recipe.json."

bench: all
	@tools/install-packages bench
	@$(PYTHON) bench/main_job.py
	@$(PYTHON) bench/library.py
	@$(PYTHON) bench/batch_overhead.py
	@$(PYTHON) bench/formats.py
	@$(PYTHON) bench/growth.py
	@$(PYTHON) bench/tools.py
	@$(PYTHON) bench/audit.py
	@$(PYTHON) bench/cutscene.py
	@$(PYTHON) bench/level.py
	@$(PYTHON) bench/fracture.py
	@$(PYTHON) bench/collision.py
	@$(PYTHON) bench/playblast.py
	@$(PYTHON) bench/simulate.py
	@tools/install-packages test
	@node bench/ui.js
	@build/rig_speed
	@build/clip_speed

clean:
	rm -rf build demo
