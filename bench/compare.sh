#!/bin/bash
# Times each workload in mocap and then in every peer, and prints a table with
# mocap's ratio to the best. Run it with nothing else running.
#
# PEER_JAX and PEER_TORCH name the peers' environments, which micromamba makes if
# they are absent. There are two because PyTorch brings MKL, on which NumPy can
# be slower than on OpenBLAS. BENCH_SECONDS is the length of each timing.
set -euo pipefail
cd "$(dirname "$0")"

cache=${XDG_CACHE_HOME:-$HOME/.cache}/mocap-bench
jax=${PEER_JAX:-$cache/jax}
torch=${PEER_TORCH:-$cache/torch}
seconds=${BENCH_SECONDS:-3}

provide() {
	local prefix=$1
	shift
	[ -x "$prefix/bin/python" ] && return
	if ! command -v micromamba >/dev/null; then
		echo "Installing the peers needs micromamba. Install it, or set PEER_JAX and PEER_TORCH to Python 3.12 environments." >&2
		exit 1
	fi
	micromamba create -qy -p "$prefix" -c conda-forge python=3.12 numpy "$@" >&2
}
provide "$jax" "libblas=*=*openblas" jax "jaxlib=*=cpu*"
provide "$torch" pytorch-cpu

# OpenBLAS is fastest when it is left to detect the processor.
peer() { env -u OPENBLAS_CORETYPE -u OPENBLAS_L2_SIZE "$1/bin/python" peers.py "$2" "$3" --seconds "$seconds"; }

echo "| workload | NumPy | PyTorch | JAX | mocap | over the best peer |"
echo "|---|--:|--:|--:|--:|--:|"
for workload in rbm crbm fcrbm generate; do
	own=$(go test -run '^$' -bench "Peer/^$workload\$" -benchtime "${seconds}s" . | awk '/^BenchmarkPeer\// { print $(NF-1), $NF }')
	rates=$(peer "$jax" numpy "$workload")
	rates+=" $(peer "$torch" torch "$workload")"
	rates+=" $(peer "$jax" jax "$workload")"
	echo "$workload $rates $own" | awk '{
		best = $2; if ($3 > best) best = $3; if ($4 > best) best = $4
		printf "| %s, %s | %d | %d | %d | %d | %.1f× |\n", $1, $6, $2, $3, $4, $5, $5 / best
	}'
done

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
own=$(go test -run '^$' -bench Read -benchtime "${seconds}s" . -bvh "$work/long.bvh" | awk '/^BenchmarkRead/ { print $(NF-1) }')
echo "$("$jax/bin/python" read.py "$work/long.bvh") $own" | awk '{ printf "| reading BVH, MB/s | %d | | | %d | %.1f× |\n", $1, $2, $2 / $1 }'
