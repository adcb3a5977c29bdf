#!/usr/bin/env bash
# A private Docker engine for the tests, on Debian, as root.
#   engine.sh up FOLDER     installs what is missing and starts it, at FOLDER/docker.sock
#   engine.sh down FOLDER   stops it with its containers; images stay for the next run
# Its own network, mount and PID namespaces keep it away from the host's firewall and engine.
set -euo pipefail
PATH=/usr/sbin:/sbin:$PATH
action=$1 home=$2
socket=$home/docker.sock config=$home/daemon.json
cgroup=workmate-test-$(cksum <<<"$home" | cut -d' ' -f1)

answers() { curl -fsm 2 -o /dev/null --unix-socket "$socket" http://localhost/_ping; }
# A recorded id counts only while that process still names this engine's configuration.
is_up() { pid=$(cat "$home/pid" 2>/dev/null) && grep -qzxF "$config" "/proc/$pid/cmdline" 2>/dev/null; }

# A Docker that is already installed is used as it is: Debian's package would replace Docker's own.
install() {
  local missing=()
  for pair in dockerd:docker.io tini:tini iptables:iptables ip:iproute2 ps:procps curl:curl; do
    command -v "${pair%:*}" >/dev/null || missing+=("${pair#*:}")
  done
  [ ${#missing[@]} = 0 ] && return
  echo "Installing for the tests' Docker engine: ${missing[*]}"
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=300 install -qqy --no-remove --no-install-recommends "${missing[@]}" >/dev/null
}

up() {
  is_up && answers && return
  install
  rm -rf "$home/run" "$socket"
  mkdir -p "$home/run"
  printf '{"hosts":["unix://%s"],"data-root":"%s","exec-root":"%s","pidfile":"%s","deprecated-key-path":"%s","cgroup-parent":"/%s","shutdown-timeout":3}\n' \
    "$socket" "$home/data" "$home/run" "$home/run/dockerd.pid" "$home/key.json" "$cgroup" >"$config"
  # Hiding /run/containerd makes the engine start its own containerd.
  setsid unshare --net --pid --fork --kill-child --mount-proc --propagation slave sh -ec \
    'mkdir -p /run/containerd; mount -t tmpfs none /run/containerd; ip link set lo up; exec tini -- dockerd --config-file "$0"' \
    "$config" </dev/null >"$home/engine.log" 2>&1 &
  echo $! >"$home/pid"
  for _ in {1..300}; do
    answers && return
    sleep 0.1
  done
  tail -n 20 "$home/engine.log" >&2
  down
  exit 1
}

down() {
  if is_up; then
    kill -TERM "$(ps -o pid= --ppid "$pid" | tr -d ' ')"
    for _ in {1..200}; do is_up && sleep 0.1 || break; done
    if is_up; then kill -KILL "$pid"; fi
  fi
  rm -f "$home/pid" "$socket"
  find /sys/fs/cgroup/{,*/}"$cgroup" -depth -type d -delete 2>/dev/null || true
}

mkdir -p "$home"
case $action in up | down) "$action" ;; *) echo "usage: engine.sh up|down FOLDER" >&2 && exit 2 ;; esac
