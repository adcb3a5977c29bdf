#!/usr/bin/env bash
# layer.sh FROM.tar TO.tar SCRIPT...: runs the images' own scripts, which share a folder, on a root file system, as root.
# The tests' engine has no network, so what an image's build would fetch is fetched here, and the build finds it there.
set -euo pipefail
from=$1 to=$2
shift 2
root=$(mktemp -d "$to.XXXXXX")
trap 'rm -rf --one-file-system "$root"' EXIT
chmod 755 "$root"
tar -C "$root" --numeric-owner -xf "$from"
# The machine's way to its registries is lent, and does not stay.
lent=(/dev /proc /etc/hosts /etc/resolv.conf /etc/ssl/certs /etc/apt/apt.conf.d)
touch "$root"/etc/{hosts,resolv.conf}
cp -r "$(dirname "$1")" "$root/tmp/scripts"
unshare --mount bash -ec 'root=$0 names=$1 registry=$2; shift 2
  for path; do mount --rbind "$path" "$root$path"; done
  mount --bind -o ro /etc/ssl/certs "$root/etc/ssl/certs"
  exec chroot "$root" env PATH=/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin HOME=/tmp npm_config_registry="$registry" \
    NODE_EXTRA_CA_CERTS=/etc/ssl/certs/ca-certificates.crt sh -ec "for name in $names; do sh /tmp/scripts/\$name; done"' \
  "$root" "$(basename -a "$@" | xargs)" "$(npm config get registry)" "${lent[@]}" >"$to.log" 2>&1 || { tail "$to.log" >&2 && exit 1; }
# What makes them work is left to the build.
rm -r "$root/opt/workmate"
tar -C "$root" --numeric-owner --exclude './dev/*' --exclude './tmp/*' -cf "$to.part" .
mv "$to.part" "$to"
