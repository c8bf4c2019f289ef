#!/usr/bin/env bash
# check-project.sh CMAKE OPTION...: builds the project beside this script, and counts allocations.
set -euxo pipefail

CC=clang CXX=clang++ cmake -S "$(dirname "$0")" -B consumer "$@"
cmake --build consumer --parallel 2 --target plain demoted limited whole 2>&1 | tee build.log
grep 'main.c:9:19: remark: malloc(16) does not escape' build.log

expect() { [[ $("consumer/$1" | tail -n 2) == "<99>"$'\n'"$2 allocations" ]]; }
expect plain 200
expect demoted 100
expect limited 200
expect whole 0
