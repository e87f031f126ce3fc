# The runner image's base: the public one where a registry answers, or else one made here.

public_base_image() { sed -n 's/^ARG BASE_IMAGE=//p' "$root/Dockerfile.runner"; }

has_image() { docker image inspect "$1" >/dev/null 2>&1; }

use_base_image() {
  local image=${SWEEPYARD_BASE_IMAGE:-$(public_base_image)} local_image=sweepyard-base:bookworm
  if has_image "$image"; then
    :
  elif has_image $local_image; then
    image=$local_image
  elif [ -e "$cache/base.tar" ] || ! docker pull --quiet "$image" >/dev/null 2>&1; then
    image=$local_image
    [ -e "$cache/base.tar" ] || bootstrap_base
    import_base $image
  fi
  print_export SWEEPYARD_BASE_IMAGE "$image"
}

# Debian 12 with micromamba, like the public base, and with this machine's sources and trust.
bootstrap_base() {
  local micromamba sources=() file
  echo "stack: no registry answers, so the base image is being made from Debian's packages" >&2
  debian_program mmdebstrap mmdebstrap
  micromamba=$(micromamba_path)
  for file in /etc/apt/sources.list /etc/apt/sources.list.d/debian.sources; do
    if grep -qs bookworm "$file"; then sources+=("$file"); fi
  done
  mmdebstrap --quiet --variant=minbase --include=ca-certificates \
    --aptopt="$(apt-config dump Acquire::Check-Date Acquire::Check-Valid-Until)" \
    --customize-hook="upload $(realpath "$micromamba") /usr/bin/micromamba" \
    --customize-hook='chmod 755 "$1/usr/bin/micromamba"' \
    --customize-hook="upload /etc/ssl/certs/ca-certificates.crt /etc/ssl/machine.crt" \
    bookworm "$cache/base.$$.tar" "${sources[@]}" >&2
  mv "$cache/base.$$.tar" "$cache/base.tar"
}

import_base() {
  docker import \
    --change "ENV PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin" \
    --change "ENV NODE_EXTRA_CA_CERTS=/etc/ssl/machine.crt MAMBA_SSL_VERIFY=/etc/ssl/machine.crt" \
    --change "ENV NPM_CONFIG_REGISTRY=$(npm config get registry)" \
    "$cache/base.tar" "$1" >/dev/null
}
