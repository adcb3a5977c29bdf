#!/usr/bin/env bash
# base-rootfs.sh TAR: a Debian root file system with git, ripgrep, curl and Node 24, as root.
# The tests import it as the sandbox's base image, so that they need no image registry.
set -euo pipefail
tar=$1
command -v micromamba >/dev/null || { echo "The base image needs micromamba. Or set DOCKER_HOST to an engine of your own." >&2 && exit 1; }
apt-get update -qq
command -v debootstrap >/dev/null ||
  DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=300 install -qqy --no-install-recommends debootstrap >/dev/null
suite=$(. /etc/os-release && echo "$VERSION_CODENAME")
mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' "Codename: $suite" | sed -n 1p)
[ -n "$mirror" ] || { echo "apt has no Debian source. Set DOCKER_HOST to an engine of your own instead." >&2 && exit 1; }

root=$(mktemp -d "$tar.XXXXXX")
trap 'rm -rf --one-file-system "$root"' EXIT
chmod 755 "$root"
# The mount namespace leaves nothing mounted if the run is cut short.
unshare --mount debootstrap --variant=minbase --include=git,ripgrep,curl,ca-certificates "$suite" "$root" "$mirror" >"$tar.log" 2>&1 ||
  { tail "$tar.log" >&2 && exit 1; }
micromamba create -qy -p "$root/opt/node" --relocate-prefix /opt/node --always-copy --override-channels -c conda-forge nodejs=24
ln -s /opt/node/bin/{node,npm,npx} "$root/usr/local/bin/"
rm -rf "$root"/var/{cache/apt,lib/apt/lists}/* "$root"/usr/share/{man,info,locale} "$root"/opt/node/{conda-meta,include}
tar -C "$root" --numeric-owner --exclude './dev/*' -cf "$tar.part" .
mv "$tar.part" "$tar"
