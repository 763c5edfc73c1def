#!/bin/sh
# Runs in the guest, whose kernel has cgroup v2 alone, for test_cgroup_v2.py. One group is short of
# CPU, and another leaks. The agent acts until both have more, and this prints what became of them.
groups=/sys/fs/cgroup

memory_percent() {
    read -r used <$groups/leaky/memory.current
    read -r limit <$groups/leaky/memory.max
    echo $((100 * used / limit))
}

cpu_shortage() {
    read -r quota period <$groups/busy/cpu.max
    echo $((30 * period / quota))
}

start_in() {
    echo 0 >"$groups/$1/cgroup.procs"
    exec sh -c "$2"
}

case $1 in
memory_percent | cpu_shortage)
    "$1"
    exit
    ;;
esac

printf 'Content-Type: text/plain\r\n\r\n'
exec 2>&1
cd /tmp || exit
echo +cpu +memory >$groups/cgroup.subtree_control
mkdir $groups/busy $groups/leaky
echo 10000 100000 >$groups/busy/cpu.max
echo 32M >$groups/leaky/memory.max
cat >agent.ini <<END
[agent]
state = /tmp/agent.db
interval = 500ms
[slo speed]
program = /www/cgi-bin/cgroup-v2 cpu_shortage
above = 250
targets = busy
[slo space]
program = /www/cgi-bin/cgroup-v2 memory_percent
above = 85
targets = leaky
[target busy]
cgroup = busy
cpu_max = 0.3
[target leaky]
cgroup = leaky
memory_max = 64MiB
END

forestall agent --config agent.ini --act >agent.log 2>&1 &
agent=$!
until [ -s agent.log ] || ! kill -0 $agent; do sleep 0.2; done
start_in busy 'while :; do :; done' >/dev/null 2>&1 &
for _ in $(seq 150); do
    read -r memory <$groups/leaky/memory.max
    [ "$memory" -gt $((32 << 20)) ] && [ "$(cpu_shortage)" -lt 300 ] && break
    kill -0 $agent || break
    # dd holds its buffer while the pipe is full.
    if [ "$(memory_percent)" -lt 90 ]; then
        start_in leaky 'dd if=/dev/zero bs=1M | sleep 600' >/dev/null 2>&1 &
    fi
    sleep 0.2
done

cat <<END
{"cpu.max": "$(cat $groups/busy/cpu.max)", "memory.max": $(cat $groups/leaky/memory.max),
 "oom_kill": $(sed -n 's/^oom_kill //p' $groups/leaky/memory.events),
END
kill $agent
wait $agent
echo "\"status\": $?, \"journal\": $(forestall journal --config agent.ini --format json)}"
cat agent.log
echo 1 >$groups/busy/cgroup.kill
echo 1 >$groups/leaky/cgroup.kill
