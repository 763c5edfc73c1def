"""Traces of a small application, made with none of the program's own simulation."""

import io

import numpy as np
import pandas as pd

NODES = ("web", "app", "db")
START = pd.Timestamp("2026-03-02T00:00:00Z")
SLO = ("--slo", "latency_ms>200")
LIMITS = ("--limit", "mem_used=mem_limit", "--limit", "cpu=100")


class Trace:
    """Arrays without noise, which a test changes before it asks for `csv`."""

    def __init__(self, seconds, seed=1, step=5, swing=0.15):
        self.random = np.random.default_rng(seed)
        self.time = np.arange(0, seconds, step)
        period = self.random.uniform(900, 3600)
        self.load = 1 + swing * np.sin(2 * np.pi * (self.time / period + self.random.random()))
        self.extra_cpu = {node: np.zeros(len(self.time)) for node in NODES}
        self.memory = {
            node: np.full(len(self.time), self.random.uniform(700, 1100)) for node in NODES
        }
        self.limit = {node: np.full(len(self.time), 2048.0) for node in NODES}
        self.delay = np.zeros(len(self.time))

    def during(self, start, seconds):
        return (self.time >= start) & (self.time < start + seconds)

    def ramp(self, start, rise, hold=120):
        return np.where(self.during(start, rise + hold), (self.time - start) / rise, 0)

    def leak(self, node, start, rise):
        self.memory[node] += self.ramp(start, rise) * (0.95 * 2048 - self.memory[node][0])

    def hog(self, node, start, seconds=240):
        self.extra_cpu[node] += 70 * self.during(start, seconds)

    def surge(self, start, rise):
        self.load += self.ramp(start, rise) * 1.05

    def bursts(self, size):
        found = np.zeros(len(self.time))
        for start in self.random.uniform(0, self.time[-1], self.time[-1] // 600):
            found[self.during(start, self.random.uniform(5, 30))] = size * self.random.uniform(
                0.5, 1
            )
        return found

    def frame(self, noise=0.05):
        frames, latency = [], self.delay.copy()
        for node, base in zip(NODES, (25, 32, 44)):
            cpu = np.minimum(base * self.load + self.extra_cpu[node], 100)
            full = np.minimum(self.memory[node] / self.limit[node], 1)
            paging = np.maximum(full - 0.9, 0) * 10
            latency += base * 0.35 / (1 - np.minimum(cpu, 98) / 100) + 550 * paging**2
            columns = {
                "cpu": np.minimum(cpu + self.bursts(45), 100),
                "mem_used": np.minimum(
                    full * self.limit[node] + self.bursts(400), self.limit[node]
                ),
                "page_faults": 5 + 900 * paging,
                "net_in": 300 * self.load + self.bursts(500),
                "disk_io": 40 * self.load + 400 * paging + self.bursts(200),
                "uptime": self.time + 86400.0,
            }
            for name in list(columns)[:-1]:
                columns[name] = columns[name] * self.random.normal(1, noise, len(self.time))
            frames.append(
                pd.DataFrame(
                    {"timestamp": self.time, "node": node, **columns, "mem_limit": self.limit[node]}
                )
            )
        frames[0]["latency_ms"] = latency * self.random.normal(1, noise, len(self.time))
        frame = pd.concat(frames, ignore_index=True)
        frame["timestamp"] += int(START.timestamp())
        return frame.round(2)

    def csv(self, noise=0.05):
        return text_of(self.frame(noise))


def text_of(frame):
    out = io.StringIO()
    frame.to_csv(out, index=False)
    return out.getvalue()


def second_of(time):
    return (pd.Timestamp(time) - START).total_seconds()
