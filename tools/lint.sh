#!/bin/bash
# Runs every linter, and fails at the end if any of them objected.
# Usage: tools/lint.sh [BUILD_FOLDER]
set -uo pipefail
shopt -s globstar nullglob
cd "$(dirname "$0")/.." || exit

build=${1:-build/lint}
python=/usr/bin/python3
failed=()

check() {
    local name=$1
    shift
    echo "lint: $name"
    "$@" || failed+=("$name")
}

# The analyser retells its path in hundreds of notes. Run clang-tidy on the one file to read them.
without_notes() {
    awk '/: note: / { hide = 1 } /(error|warning): / { hide = 0 } !hide && !/ generated\.$/'
}

# The build lists a kernel once per vector width, and clang-tidy would check every entry.
tidy() {
    local database=$build/tidy/compile_commands.json
    cmake -S . -B "$build" -DFORESTALL_TESTS=ON >/dev/null &&
        mkdir -p "$build/tidy" &&
        jq 'unique_by(.file)' "$build/compile_commands.json" >"$database" &&
        jq -r '.[].file' "$database" |
        xargs -d '\n' -n 1 -P "${JOBS:-$(nproc)}" clang-tidy --quiet -p "$build/tidy" 2>&1 |
            without_notes
}

check clang-format clang-format --dry-run --Werror {src,tests,bench,tools}/**/*.[ch]
check shellcheck shellcheck .ci/run {tests,bench,tools}/**/*.sh
check flake8 "$python" -m flake8
typed=({bench,tools}/**/*.py)
if ((${#typed[@]})); then
    check mypy "$python" -m mypy --cache-dir "$build/mypy" "${typed[@]}"
fi
check eslint npm --prefix web run --silent lint
check tsc npm --prefix web run --silent typecheck
check clang-tidy tidy

if ((${#failed[@]})); then
    echo "lint: failed: ${failed[*]}" >&2
    exit 1
fi
