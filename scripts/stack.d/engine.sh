# The Docker engine: the user's own where one answers, or else a private one.

use_engine() {
  if ! running engine && has docker && docker info >/dev/null 2>&1; then
    print_export DOCKER_HOST "${DOCKER_HOST:-$(docker context inspect -f '{{.Endpoints.docker.Host}}')}"
  else
    start_engine
  fi
}

start_engine() {
  local name run namespaces network
  # A socket's path has room for about 100 characters, so it cannot be in the state folder.
  name=sweepyard-$(cksum <<<"$state" | cut -d' ' -f1)
  run=/run/$name
  if ! running engine; then
    [ "$(id -u)" = 0 ] || fail "A private Docker engine needs root. Start Docker, or run this as root."
    debian_program dockerd docker.io
    debian_program ip iproute2
    # With a mount namespace of its own, an engine that is killed leaves no mounts behind.
    namespaces=(unshare --mount --propagation slave)
    network=(--bridge=none --iptables=false --ip6tables=false --ip-forward=false --ip-masq=false)
    if [ -n "${SWEEPYARD_OWN_NETWORK:-}" ]; then
      namespaces+=(--net sh -c 'ip link set lo up && exec "$@"' sh)
      network=()
    fi
    mkdir -p "$run"
    rm -f "$run/docker.pid" "$run/docker.sock" "$run/containerd/containerd.pid"
    echo '{}' >"$run/daemon.json"
    launch engine "${namespaces[@]}" dockerd --config-file "$run/daemon.json" \
      --data-root "$state/engine" --exec-root "$run" --pidfile "$run/docker.pid" \
      --containerd-namespace "$name" --host "unix://$run/docker.sock" \
      --shutdown-timeout 2 --log-level warn "${network[@]}"
  fi
  export DOCKER_HOST=unix://$run/docker.sock
  await engine docker version
  print_export DOCKER_HOST "$DOCKER_HOST"
}

can_link() {
  [ ! -e "$state/engine" ] && [ -r "$1/image/overlay2" ] &&
    [ "$(stat -c %m "$1/..")" = "$(stat -c %m "$state")" ]
}

# Layers never change, so a new engine can share them by hard links. Saving and loading the runner
# image moves more than a gigabyte.
link_layers() {
  local from=$1 to=$state/engine layer
  shift
  mkdir -p "$to/overlay2/l" "$to/image"
  # The other engine may be making and removing containers, whose records are not wanted.
  # tar's status 1 only says that a folder changed meanwhile.
  { tar -C "$from/image" --exclude layerdb/mounts --exclude layerdb/tmp -c overlay2 || [ $? = 1 ]; } |
    tar -C "$to/image" -x
  for layer in $(docker image inspect -f '{{.GraphDriver.Data.UpperDir}}:{{.GraphDriver.Data.LowerDir}}' "$@" | tr : '\n' | sort -u); do
    layer=${layer%/diff}
    [ -d "$layer" ] || continue
    cp -al "$layer" "$to/overlay2/"
    ln -s "../${layer##*/}/diff" "$to/overlay2/l/$(<"$layer/link")"
  done
  for layer in "$to"/image/overlay2/layerdb/sha256/*; do
    [ -d "$to/overlay2/$(cat "$layer/cache-id" || echo none)" ] || rm -r "$layer"
  done
}

copy_images() {
  local source=(env "DOCKER_HOST=${DOCKER_HOST:-}" docker) from
  from=$(docker info -f '{{.DockerRootDir}}')
  if can_link "$from"; then link_layers "$from" "$@"; fi
  start_engine
  docker image inspect "$@" >/dev/null 2>&1 || "${source[@]}" save "$@" | docker load >&2
}
