#!/usr/bin/env bash
# A real Kubernetes of one node for the tests, on Debian, as root. Its programs have to be on the PATH.
#   cluster.sh up FOLDER            starts a new one; FOLDER/kubeconfig is its administrator's
#   cluster.sh on FOLDER COMMAND…   runs a command in the node's network, the only place that reaches the cluster
#   cluster.sh load FOLDER          imports what `docker save` writes to its input
#   cluster.sh down FOLDER          stops it, and deletes all that it holds
# It has namespaces of its own, so it changes neither the machine's network nor its mounts. It enforces no NetworkPolicy.
set -euo pipefail
PATH=$PATH:/usr/sbin:/sbin
action=$1 home=$2
shift 2
node=10.244.0.1
cgroup=workmate-cluster-$(cksum <<<"$home" | cut -d' ' -f1)
export KUBECONFIG=$home/kubeconfig KUBECACHEDIR=$home/cache

# The first process of its namespaces. A recorded id counts only while that process still names this folder.
first() { local pid && pid=$(cat "$home/pid" 2>/dev/null) && grep -qzxF "$home" "/proc/$pid/cmdline" 2>/dev/null && pgrep -P "$pid"; }
on() { nsenter --target "$(first)" --net "$@"; }
load() { ctr --address "$home/containerd.sock" --namespace k8s.io images import - >/dev/null; }
patiently() {
  for _ in {1..900}; do "$@" >/dev/null 2>&1 && return || sleep 0.3; done
  echo "The cluster did not come up (\"$*\"). Its logs are in $home/log." >&2 && exit 1
}

install() {
  local missing=() package
  for package in containernetworking-plugins catatonit inotify-tools iproute2 iptables openssl procps; do
    dpkg-query -Wf '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
  done
  [ ${#missing[@]} = 0 ] && return
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=300 install -qqy --no-remove --no-install-recommends "${missing[@]}" >/dev/null
}

# Every component signs in as the administrator, and serves under the same certificate.
write_settings() {
  local make=(openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc -days 30)
  "${make[@]}" -subj /CN=authority -keyout ca.key -out ca.pem 2>/dev/null
  "${make[@]}" -subj /CN=administrator/O=system:masters -keyout all.key -out all.pem -CA ca.pem -CAkey ca.key \
    -addext basicConstraints=CA:FALSE -addext "subjectAltName=IP:$node,IP:10.96.0.1" 2>/dev/null
  {
    kubectl config set-cluster here --server "https://$node:6443" --certificate-authority ca.pem --embed-certs
    kubectl config set-credentials administrator --client-certificate all.pem --client-key all.key --embed-certs
    kubectl config set-context here --cluster here --user administrator
    kubectl config use-context here
  } >/dev/null
  cat >containerd.toml <<EOF
version = 2
root = "$home/images"
disabled_plugins = ["io.containerd.internal.v1.opt"]
[grpc]
address = "$home/containerd.sock"
[plugins."io.containerd.grpc.v1.cri"]
sandbox_image = "localhost/pause:test"
restrict_oom_score_adj = true
[plugins."io.containerd.grpc.v1.cri".cni]
bin_dir = "/usr/lib/cni"
conf_dir = "$home/network"
EOF
  cat >network/pods.conflist <<EOF
{ "name": "pods", "cniVersion": "1.0.0", "plugins": [
  { "type": "bridge", "bridge": "pods", "hairpinMode": true, "isDefaultGateway": true, "ipam": { "type": "host-local", "subnet": "${node%.1}.0/24" } }
] }
EOF
  cat >kubelet.json <<EOF
{ "apiVersion": "kubelet.config.k8s.io/v1beta1", "kind": "KubeletConfiguration",
  "containerRuntimeEndpoint": "unix://$home/containerd.sock", "cgroupRoot": "/$cgroup", "volumePluginDir": "/run/plugins",
  "authentication": { "x509": { "clientCAFile": "$home/ca.pem" } },
  "clusterDomain": "cluster.local", "clusterDNS": ["$node"], "resolvConf": "",
  "podPidsLimit": 2048, "oomScoreAdj": 0, "failSwapOn": false,
  "imageGCHighThresholdPercent": 100, "evictionHard": { "memory.available": "100Mi" } }
EOF
  cat >Corefile <<EOF
cluster.local {
  bind $node
  kubernetes {
    kubeconfig $KUBECONFIG here
  }
}
EOF
}

# No registry is at hand, so the image that holds each pod's namespaces is made here.
pause_image() {
  tar -C /usr/bin -chf pause/files.tar catatonit
  cat >pause/image.json <<EOF
{ "os": "linux", "architecture": "$(dpkg --print-architecture)", "config": { "Entrypoint": ["/catatonit", "-P"], "User": "65535" },
  "rootfs": { "type": "layers", "diff_ids": ["sha256:$(sha256sum pause/files.tar | cut -d' ' -f1)"] } }
EOF
  echo '[{ "RepoTags": ["localhost/pause:test"], "Config": "image.json", "Layers": ["files.tar"] }]' >pause/manifest.json
  tar -C pause -c manifest.json image.json files.tar
}

make_node() {
  mount -t tmpfs run /run
  mkdir -p /tmp/hostpath_pv
  # The programs may lie under /var/lib, so only what the components write there is redirected.
  mkdir -p /var/lib/{kubelet,cni} && mount -t tmpfs addresses /var/lib/cni
  mount --bind kubelet /var/lib/kubelet && mount --bind log /var/log && mount --bind claims /tmp/hostpath_pv
  # The kubelet sets these for the whole machine, so it is given copies.
  for setting in vm/overcommit_memory vm/panic_on_oom kernel/panic kernel/panic_on_oops kernel/keys/root_maxkeys kernel/keys/root_maxbytes; do
    cp "/proc/sys/$setting" /run/ && mount --bind "/run/${setting##*/}" "/proc/sys/$setting"
  done
  mount --make-rshared /
  if [ -f /sys/fs/cgroup/cgroup.controllers ]; then mkdir -p "/sys/fs/cgroup/$cgroup"; else
    for controller in /sys/fs/cgroup/*/; do mkdir -p "$controller$cgroup"; done
  fi
  ip -batch - <<EOF
link set lo up
link add pods type bridge
address add $node/24 dev pods
link set pods up
route add default dev pods
EOF
}

run_node() {
  cd "$home" && make_node
  daemon() { "$@" >"log/$1.log" 2>&1 & }
  daemon containerd --config containerd.toml
  daemon etcd --data-dir etcd --unsafe-no-fsync
  daemon kube-apiserver --advertise-address $node --etcd-servers http://127.0.0.1:2379 --service-cluster-ip-range 10.96.0.0/16 \
    --tls-cert-file all.pem --tls-private-key-file all.key --client-ca-file ca.pem --authorization-mode RBAC \
    --kubelet-client-certificate all.pem --kubelet-client-key all.key --kubelet-preferred-address-types InternalIP \
    --service-account-issuer https://kubernetes.default.svc --service-account-key-file all.pem --service-account-signing-key-file all.key
  patiently kubectl get --raw /readyz
  pause_image | load
  local alone=(--kubeconfig kubeconfig --leader-elect=false --secure-port 0)
  daemon kube-scheduler "${alone[@]}"
  daemon kube-controller-manager "${alone[@]}" --root-ca-file ca.pem --service-account-private-key-file all.key \
    --enable-hostpath-provisioner --flex-volume-plugin-dir /run/plugins
  daemon kubelet --kubeconfig kubeconfig --config kubelet.json --hostname-override node --node-ip $node
  daemon kube-proxy --kubeconfig kubeconfig --hostname-override node --cluster-cidr "${node%.1}.0/24" \
    --conntrack-max-per-core 0 --oom-score-adj 0
  daemon coredns -conf Corefile
  # Volumes of this kind ignore fsGroup.
  inotifywait --quiet --monitor --event create --format %w%f claims | xargs -n 1 chmod 777 &
  wait
}

up() {
  install && down
  mkdir -m 700 -p "$home" && cd "$home" && mkdir log network kubelet claims pause
  write_settings
  setsid unshare --net --pid --fork --kill-child --mount-proc "$script" node "$home" </dev/null >log/node.log 2>&1 &
  echo $! >pid
  patiently on kubectl wait --for condition=Ready node/node --timeout 1s
  patiently on kubectl get serviceaccount default
  on kubectl create -f - >/dev/null <<EOF
{ "apiVersion": "storage.k8s.io/v1", "kind": "StorageClass", "provisioner": "kubernetes.io/host-path",
  "metadata": { "name": "folders", "annotations": { "storageclass.kubernetes.io/is-default-class": "true" } } }
EOF
}

down() {
  local pid
  if pid=$(first); then
    kill -KILL "$pid"
    while [ -d "/proc/$pid" ]; do sleep 0.1; done
  fi
  [ ! -e "$home/kubeconfig" ] || rm -rf --one-file-system "$home"
  find /sys/fs/cgroup/{,*/}"$cgroup" -depth -type d -delete 2>/dev/null || true
}

script=$(realpath "$0")
case $action in
  up | down | load) "$action" ;;
  on) exec nsenter --target "$(first)" --net "$@" ;;
  node) run_node ;;
  *) echo "usage: cluster.sh up|down|load|on FOLDER" >&2 && exit 2 ;;
esac
