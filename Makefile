# A thin front for CMake. Each target installs the Debian packages that it lacks.
JOBS ?= $(shell nproc 2>/dev/null || echo 2)
FUZZ_SECONDS ?= 600

# $(call build,FOLDER,CMAKE OPTIONS)
build = cmake -S . -B $(1) $(2) --log-level=WARNING >/dev/null && cmake --build $(1) -j $(JOBS) -- -s
ctest = ctest --test-dir $(1) -j $(JOBS) --output-on-failure --output-junit results.xml

.PHONY: all test fuzz lint format demo bench clean

all:
	@tools/install-packages build
	@$(call build,build)

test:
	@tools/install-packages build test
	@$(call build,build,-DSINEW_TESTS=ON)
	@$(call ctest,build)
	@$(call build,build/sanitized,-DSINEW_TESTS=ON -DSINEW_SANITIZE=ON)
	@$(call ctest,build/sanitized)

# FUZZ_RUNS=N makes it a repeatable run of N inputs for each target. FUZZ_TARGETS picks among them.
fuzz:
	@tools/install-packages build fuzz
	@cmake -S . -B build/fuzz -DSINEW_FUZZ=ON -DCMAKE_C_COMPILER=clang --log-level=WARNING >/dev/null
	@cmake --build build/fuzz -j $(JOBS) --target fuzzers -- -s
	@JOBS=$(JOBS) tests/fuzz/run build/fuzz $(if $(FUZZ_RUNS),runs $(FUZZ_RUNS),seconds $(FUZZ_SECONDS)) $(FUZZ_TARGETS)

lint:
	@tools/install-packages build test lint
	@cmake -S . -B build -DSINEW_TESTS=ON >/dev/null
	@JOBS=$(JOBS) tools/lint

format:
	@tools/install-packages lint
	@git ls-files -z -co --exclude-standard '*.[ch]' | xargs -0 clang-format -i

demo: all
	@build/make_sample_project demo
	@build/sinew batch demo/recipe.json
	@echo
	@echo "The clips (.fbx), their footsteps (.events.json) and their pictures (.png) are in $(CURDIR)/demo/out"
	@echo "They were made from demo/mocap and demo/mannequin.fbx by demo/recipe.json."

bench: all
	@tools/install-packages bench
	@python3 bench/main_job.py
	@python3 bench/formats.py
	@python3 bench/growth.py
	@python3 bench/tools.py
	@python3 bench/audit.py
	@python3 bench/cutscene.py
	@build/rig_speed

clean:
	rm -rf build demo
