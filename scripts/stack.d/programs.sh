# Gets missing programs from Debian and conda-forge, through the machine's own settings.

fail() {
  echo "stack: $*" >&2
  exit 3
}

has() { command -v "$1" >/dev/null; }

# debian_program PROGRAM PACKAGE
debian_program() {
  has "$1" && return
  has apt-get && [ "$(id -u)" = 0 ] || fail "$1 is missing. Install it (Debian's package is $2)."
  echo "stack: installing $2" >&2
  apt-get update -qq >&2
  DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends \
    -o DPkg::Lock::Timeout=300 "$2" >&2
}

micromamba_path() {
  command -v micromamba && return
  if [ ! -x "$cache/micromamba" ]; then
    [ "$(uname)" = Linux ] &&
      docker run --rm --entrypoint cat "$(public_base_image)" /bin/micromamba >"$cache/micromamba" ||
      fail "micromamba is missing. Install it, and run this again."
    chmod +x "$cache/micromamba"
  fi
  echo "$cache/micromamba"
}

# conda_program PROGRAM PACKAGE
conda_program() {
  local prefix=$cache/tools/${2//=/-} micromamba
  if [ ! -e "$prefix/complete" ]; then
    echo "stack: installing $2" >&2
    micromamba=$(micromamba_path)
    rm -rf "$prefix"
    "$micromamba" create --quiet --yes --root-prefix "$cache/conda" --prefix "$prefix" \
      --override-channels --channel conda-forge "$2" >&2
    touch "$prefix/complete"
  fi
  echo "$prefix/bin/$1"
}
