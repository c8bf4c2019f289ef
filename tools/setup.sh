# Shared by tools/demo, tools/test and .ci/run, which run it from the top of the checkout.
# shellcheck shell=bash

# install_packages NAME...: installs those Debian packages that are missing.
install_packages() {
  local package missing=() sudo=()
  for package; do
    dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  if ! command -v apt-get >/dev/null; then
    echo "There is no apt-get here. Install the equivalents of ${missing[*]}, then use cmake." >&2
    return 1
  fi
  echo "Installing ${missing[*]}"
  ((EUID == 0)) || sudo=(sudo)
  "${sudo[@]}" apt-get update -qq
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --no-install-recommends "${missing[@]}"
}

# choose_llvm MAJOR: sets $llvm, and $build to its build folder or to $UNHEAP_BUILD.
choose_llvm() {
  llvm=$1
  case $llvm in
    22) build=build ;;
    19) build=build-19 ;;
    *)
      echo "unheap works with LLVM 22 or 19, not '$llvm'." >&2
      return 2
      ;;
  esac
  build=${UNHEAP_BUILD:-$build}
}

# build_unheap [CMAKE OPTION]...
build_unheap() {
  install_packages make python3 "clang-$llvm" "llvm-$llvm" "llvm-$llvm-dev"
  cmake -S . -B "$build" --log-level=WARNING -DLLVM_DIR="$("llvm-config-$llvm" --cmakedir)" "$@"
  cmake --build "$build" --parallel "$(nproc)"
}
