# Starts and stops the stack's processes, by their ids.

print_export() { printf 'export %s=%q\n' "$1" "$2"; }

# A pid file can outlive its process, and the id can pass to another. Ours name the state folder.
running() {
  [ -s "$state/$1.pid" ] && [[ "$(ps -ww -o args= -p "$(<"$state/$1.pid")")" == *"$state/$1"* ]]
}

# launch SERVICE COMMAND...: in a session of its own, so that it outlives the terminal.
launch() {
  local service=$1
  shift
  perl -MPOSIX -e 'setsid; exec @ARGV' "$@" </dev/null >>"$state/$service.log" 2>&1 &
  echo $! >"$state/$service.pid"
}

# await SERVICE PROBE...
await() {
  local service=$1 deadline=$((SECONDS + 120))
  shift
  until "$@" >/dev/null 2>&1; do
    if ! kill -0 "$(<"$state/$service.pid")" 2>/dev/null || [ $SECONDS -gt $deadline ]; then
      tail -n 15 "$state/$service.log" >&2
      fail "$service did not start. Its log is $state/$service.log."
    fi
    sleep 0.1
  done
}

# stop SERVICE [SIGNAL]
stop() {
  local deadline=$((SECONDS + 30))
  running "$1" && kill -s "${2:-TERM}" "$(<"$state/$1.pid")"
  while running "$1"; do
    [ $SECONDS -lt $deadline ] || kill -s KILL "$(<"$state/$1.pid")"
    sleep 0.1
  done
  rm -f "$state/$1.pid"
}

# A service keeps its port across restarts while it is free, so that its clients find it again.
choose_port() {
  local port
  port=$(cat "$state/$1.port" 2>/dev/null || true)
  # The range is below the one that outgoing connections draw from.
  while [ -z "$port" ] || (: <>"/dev/tcp/127.0.0.1/$port") 2>/dev/null; do
    port=$((12000 + RANDOM % 20000))
  done
  echo "$port" >"$state/$1.port"
}
