# csmith.sh PYTHON OPT...
# The default seeds give programs that end.
set -euo pipefail
for seed in ${SEEDS:-3 4 7 8 10 11}; do
  csmith --seed "$seed" --max-funcs 6 |
    clang -w -I/usr/include/csmith -Xclang -disable-O0-optnone -S -emit-llvm -xc - -o - |
    "$1" "$(dirname "$0")/heapify.py" > plain.ll
  "${@:2}" -passes='function(instsimplify),unheap' -pass-remarks=unheap plain.ll -o unheap.bc
  clang plain.ll -o plain
  clang unheap.bc -o unheap
  timeout 60 ./plain > plain.txt
  timeout 60 ./unheap | diff plain.txt -
done
echo all the same
