# shellcheck shell=bash
# Shared by the scripts: installing packages and building. Sourcing it moves to the project's root.

cd "$(dirname "${BASH_SOURCE[0]}")/../.." || exit

# Prints the packages of the given groups that dpkg does not have.
missing_packages() {
  local group packages package
  command -v dpkg-query >/dev/null || return 0
  while read -r group packages; do
    [[ " $* " == *" $group "* ]] || continue
    for package in $packages; do
      [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || echo "$package"
    done
  done <scripts/lib/packages.txt
}

install_packages() {
  local missing apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o Dpkg::Use-Pty=0)
  mapfile -t missing < <(missing_packages "$@")
  ((${#missing[@]} > 0)) || return 0
  ((EUID == 0)) || apt=(sudo "${apt[@]}")
  echo "Installing: ${missing[*]}" >&2
  "${apt[@]}" update >&2 || true # one unreachable source need not stop the installation
  "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >&2
}

# configure PRESET [CMAKE_OPTION...]
configure() {
  if command -v ninja >/dev/null; then export CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja}; fi
  cmake --log-level=WARNING --preset "$@" >&2
}

# prepare 'GROUP...' PRESET [CMAKE_OPTION...]
# Installs and configures. A user with no ready way to root may have the libraries from a cluster's modules,
# so that user is asked for a password only if CMake cannot find them.
prepare() {
  local groups=$1
  shift
  if ((EUID != 0)) && ! sudo -n true 2>/dev/null && configure "$@" 2>/dev/null; then return; fi
  install_packages "$groups" || echo "Could not install; going on with what this machine has." >&2
  configure "$@"
}

# build PRESET [TARGET...]
build() {
  local preset=$1
  shift
  cmake --build --preset "$preset" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" ${1:+--target} "$@" >&2
}

# Lets mpirun start as root, as in a container, and with more ranks than cores.
allow_mpirun() {
  export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
  export OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
}
