"""The agent on cgroup v2, inside the guest, so that a machine with v1 can test it too."""

import json
from http.client import HTTPConnection

from prevention.libvirt_hosts import MIB


def test_limits_of_v2_groups_are_raised(hosts):
    guest = HTTPConnection("127.0.0.1", hosts.web_ports["a"], timeout=180)
    guest.request("GET", "/cgi-bin/cgroup-v2")
    output = guest.getresponse().read().decode()
    assert output.startswith("{") and '"status": 0' in output, output
    outcome, _ = json.JSONDecoder().raw_decode(output)

    quota, period = map(int, outcome["cpu.max"].split())
    assert 0.1 < quota / period <= 0.3, output
    assert 32 * MIB < outcome["memory.max"] <= 64 * MIB, output
    assert outcome["oom_kill"] == 0
    entries = outcome["journal"]["entries"]
    assert {entry["target"] for entry in entries if entry["kind"] == "action"} == {"busy", "leaky"}
