# stress.sh PYTHON OPT...
set -euo pipefail
for seed in ${SEEDS:-$(seq 30)}; do
  llvm-stress -seed "$seed" -size 300 | "$1" "$(dirname "$0")/heapify.py" |
    "${@:2}" -mtriple=x86_64-linux-gnu -passes='function(instsimplify),unheap,verify' \
      -pass-remarks=unheap -disable-output
done
echo all verified
