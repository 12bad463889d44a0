# Shared by test.sh and lint.sh, which source it from the top of the checkout.
# shellcheck shell=bash disable=SC2034

python_environment=$PWD/build/python-env
with_python=(-DCLVET_PYTHON=ON -DPython_EXECUTABLE="$python_environment/bin/python")

# Makes the virtual environment, unless it already has today's requirements.
install_python_environment() {
  local wanted=python/requirements-dev.txt installed=$python_environment/requirements.txt
  if cmp -s "$wanted" "$installed"; then
    return 0
  fi
  if ! python3 -m venv "$python_environment" ||
    ! "$python_environment/bin/pip" install --quiet --disable-pip-version-check -r "$wanted"; then
    echo "Could not install the packages of $wanted, which the Python module needs." >&2
    return 1
  fi
  cp "$wanted" "$installed"
}
