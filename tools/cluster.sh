#!/bin/bash
# Runs three NATS servers, two workers and the workbench on loopback, until it is interrupted.
# Usage: tools/cluster.sh PROGRAM FOLDER [OPTION...]
# The data stays in FOLDER, and the options go to `serve`. NATS takes the six ports after NATS_PORT.
set -euo pipefail
PATH=$PATH:/usr/sbin

program=$1
mkdir -p "$2"
folder=$(realpath "$2")
shift 2
base=${NATS_PORT:-7420}
servers=()
clients=()

stop() {
    trap '' INT TERM
    # The clients go first, or they would wait for the servers to come back.
    kill "${clients[@]}" 2>/dev/null && wait "${clients[@]}"
    kill "${servers[@]}" 2>/dev/null
    wait
}
trap 'set +e; stop' EXIT

routes=nats://127.0.0.1:$((base + 4)),nats://127.0.0.1:$((base + 5)),nats://127.0.0.1:$((base + 6))
url=nats://127.0.0.1:$((base + 1)),127.0.0.1:$((base + 2)),127.0.0.1:$((base + 3))
for number in 1 2 3; do
    log=$folder/nats-$number.log
    : >"$log"
    setsid nats-server --name "nats-$number" --addr 127.0.0.1 --port $((base + number)) \
        --jetstream --store_dir "$folder/nats-$number" --cluster_name forestall \
        --cluster "nats://127.0.0.1:$((base + 3 + number))" --routes "$routes" 2>"$log" &
    servers+=($!)
    until grep -q "Server is ready" "$log"; do
        if ! kill -0 $! 2>/dev/null; then
            tail -n 1 "$log" >&2
            exit 1
        fi
        sleep 0.1
    done
done

for number in 1 2; do
    "$program" worker --db "$url" 2>"$folder/worker-$number.log" &
    clients+=($!)
done
"$program" serve --db "$url" "$@" &
clients+=($!)
cat >&2 <<END
The NATS servers are processes ${servers[*]}, and the workers ${clients[*]:0:2}. Kill one of each, and it goes on.
To give it data: $program simulate | $program import - --db $url
END
wait $!
