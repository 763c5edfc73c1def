# The everyday commands. CMake does the building.
#
#   make                   build build/forestall
#   make run [DATA=PATH]   open the workbench on a simulated fleet, or on your own files
#   make cluster           try a local NATS cluster, with workers and the workbench
#   make test              unit tests under sanitizers, then tests of the program, the page and hosts
#   make lint              check formatting and run the linters
#   make fuzz [FOR=60]     fuzz each parser for that many seconds, under sanitizers
#   make bench [ARGS=...]  measure speed or accuracy
#   make prevent ARGS=...  run an experiment on real cgroups or VMs, as root
#   make install           copy the program to PREFIX/bin
#   make clean
#
# run, cluster, test, lint, fuzz, bench and prevent first install the Debian packages that they lack.

BUILD = build
JOBS = $(shell nproc)
PREFIX = /usr/local
FOR = 60
# Debian's own, which sees the python3-* packages.
PYTHON = /usr/bin/python3

SHELL = /bin/bash
.SHELLFLAGS = -o pipefail -c
MAKEFLAGS += --no-print-directory

# The shell gets the path from the environment, so any character in it is safe.
override DATA := $(value DATA)
export DATA

# Under `sudo make`, work as the owner of the tree, to leave no files that only root can replace.
OWNER := $(shell stat -c %u $(firstword $(wildcard $(BUILD)) .))
ifeq ($(shell id -u):$(SUDO_UID),0:$(OWNER))
AS_OWNER = sudo -H -u '\#$(OWNER)' --
endif

# GCC 12's sanitizers fail to start under the wide address randomisation of recent kernels.
FIXED_ADDRESSES = $(shell setarch -R true 2>/dev/null && echo setarch -R)

# $(call compile,FOLDER,TARGET,CMAKE OPTIONS)
define compile
@$(AS_OWNER) cmake -S . -B $(1) $(3) >/dev/null
@$(AS_OWNER) env MAKEFLAGS=--no-print-directory cmake --build $(1) --target $(2) -j $(JOBS)
endef

# $(call sanitized_tests,FOLDER,LABEL,SANITIZERS)
define sanitized_tests
$(call compile,$(1),$(2)_tests,-DFORESTALL_TESTS=ON -DFORESTALL_SANITIZE=$(strip $(3)))
$(AS_OWNER) $(FIXED_ADDRESSES) ctest --test-dir $(1) -L '^$(2)$$' -j $(JOBS) \
    --output-on-failure --no-tests=error
endef

comma = ,

.PHONY: all run cluster test test-unit test-threads test-cli test-web test-hosts lint fuzz bench prevent install clean
.NOTPARALLEL:

all:
	$(call compile,$(BUILD),forestall)

setup-%:
	@tools/setup.sh build $*

run: setup-build all
ifeq ($(DATA),)
	$(BUILD)/forestall serve --demo
else
	$(BUILD)/forestall serve "$$DATA"
endif

cluster: setup-cluster all
	$(AS_OWNER) tools/cluster.sh $(BUILD)/forestall $(BUILD)/cluster

test: test-unit test-threads test-cli test-web test-hosts

test-unit: setup-test
	$(call sanitized_tests,$(BUILD)/asan,unit,address$(comma)undefined)

test-threads: setup-test
	$(call sanitized_tests,$(BUILD)/tsan,threaded,thread)

# Many of these mostly wait for real servers.
test-cli: setup-test all
	$(AS_OWNER) env FORESTALL="$(abspath $(BUILD))/forestall" $(PYTHON) -m pytest -q \
	    -n $$(($(JOBS) + 2)) tests/cli

test-web: setup-test all
	cd web && $(AS_OWNER) npm run --silent test
	cd web && $(AS_OWNER) env FORESTALL="$(abspath $(BUILD))/forestall" npm run --silent e2e

# These need root, so under sudo they keep it, and hand back the files that they made.
GIVE_BACK = status=$$?; $(if $(AS_OWNER),chown -R --reference=$(BUILD) $(BUILD);) exit $$status

test-hosts: setup-test
	$(call compile,$(BUILD),forestall,-DFORESTALL_TESTS=ON)
	ctest --test-dir $(BUILD) -L '^real-hosts$$' --verbose --no-tests=error; $(GIVE_BACK)

# The build fetches the page's linters along with its libraries.
lint: setup-lint all
	@$(AS_OWNER) env JOBS=$(JOBS) tools/lint.sh $(BUILD)/lint

# What is found, and the inputs to go on from, are kept in build/fuzz/tests/fuzz.
fuzz: setup-fuzz
	$(call sanitized_tests,$(BUILD)/fuzz,fuzz,address$(comma)undefined -DFORESTALL_FUZZ=$(FOR) \
	    -DCMAKE_C_COMPILER=clang)

bench: setup-bench
	$(call compile,$(BUILD),all,-DFORESTALL_TESTS=ON)
	$(AS_OWNER) $(PYTHON) bench/run.py $(ARGS)

prevent: setup-bench all
	$(PYTHON) -B bench/prevent.py $(ARGS) --program $(BUILD)/forestall; $(GIVE_BACK)

install: all
	install -D $(BUILD)/forestall "$(DESTDIR)$(PREFIX)/bin/forestall"

clean:
	rm -rf $(BUILD)
