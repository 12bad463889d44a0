# Shared by run.sh, test.sh and lint.sh, which source it from the top of the checkout.
# shellcheck shell=bash disable=SC2034

build_packages=(
  g++ cmake ninja-build pkg-config ocl-icd-opencl-dev
  libcli11-dev libffi-dev libfmt-dev libkainjow-mustache-dev libpcg-cpp-dev libpng-dev
  libmcpp-dev libmpfr-dev libpugixml-dev
  libtomlplusplus-dev libxxhash-dev nlohmann-json3-dev
  libclblast1 libopenblas0-pthread libopencv-imgproc-dev
)
test_packages=(
  bsdutils clang clblast-tests libblas-test libblas3 libclblast-dev
  libgmock-dev libgtest-dev librapidcheck-dev
  libswscale-dev libxml2-utils mesa-opencl-icd oclgrind pocl-opencl-icd python3-jsonschema
  python3-dev python3-numpy python3-venv
)
arm_packages=(g++-aarch64-linux-gnu qemu-user)
windows_packages=(g++-mingw-w64-x86-64-posix opencl-c-headers)
release_packages=(
  catch2 ccache chromium dpkg-dev file fonts-dejavu-core git
  ffmpeg libavformat-dev libzimg-dev
  "${arm_packages[@]}" "${windows_packages[@]}" wine wine64
)

as_root() {
  if ((EUID == 0)); then
    "$@"
  else
    sudo "$@"
  fi
}

apt_install() {
  as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}

# Prints those of the packages that apt's lists have.
available_packages() {
  apt-cache madison "$@" 2>/dev/null | awk '/ Packages$/ && !seen[$1]++ { print $1 }'
}

# Prints those of the packages that are not installed.
missing_packages() {
  local package
  for package in "$@"; do
    if ! dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed; then
      echo "$package"
    fi
  done
}

# Installs those of the Debian packages that are missing. It names any that it cannot install and
# goes on, since they may be there under other names, or be needed only by tests that then skip.
install_packages() {
  local package missing available
  if ! command -v apt-get >/dev/null; then
    echo "This system has no apt-get. clvet needs its equivalents of: $*" >&2
    return 0
  fi
  mapfile -t missing < <(missing_packages "$@")
  if ((${#missing[@]} == 0)); then
    return 0
  fi
  # Every release has bash, so lists without it were never fetched. A package that this release
  # lacks must not cost a download and a password on every run.
  if [[ -n $(available_packages "${missing[@]}") || -z $(available_packages bash) ]]; then
    # A package list that is partly out of reach may still do.
    as_root apt-get update -qq || true
  fi
  mapfile -t available < <(available_packages "${missing[@]}")
  if ((${#available[@]} > 0)); then
    echo "Installing ${available[*]}" >&2
    # One package that cannot be installed makes apt-get refuse them all.
    if ! apt_install "${available[@]}" && as_root true; then
      for package in "${available[@]}"; do
        apt_install "$package" || true
      done
    fi
  fi
  mapfile -t missing < <(missing_packages "${missing[@]}")
  if ((${#missing[@]} > 0)); then
    echo "Could not install ${missing[*]}; going on without." >&2
  fi
}

# install_pyclblast FOLDER
# A Python environment with pyclblast. Its tests and samples go to FOLDER/source.
install_pyclblast() {
  install_packages python3-dev python3-venv
  python3 -m venv "$1"
  "$1/bin/pip" download --quiet --no-deps --dest "$1" pyclblast==1.4.0
  "$1/bin/pip" install --quiet "$1/pyclblast-1.4.0.tar.gz"
  tar -xf "$1/pyclblast-1.4.0.tar.gz" -C "$1" --one-top-level=source --strip-components=1
}

# configure FOLDER [CMAKE_OPTION...]
configure() {
  local generator=()
  if [[ ! -e $1/CMakeCache.txt ]] && command -v ninja >/dev/null; then
    generator=(-G Ninja)
  fi
  cmake -S . -B "$1" "${generator[@]}" --log-level=WARNING "${@:2}"
}
