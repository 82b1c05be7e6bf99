"""This process's Prometheus figures."""

from collections.abc import Mapping
from typing import Any

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

_SECONDS = (0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60)


class Metrics:
    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self._turns = Counter("kbli_turns", "Turns", ["route", "kind", "ending"], registry=registry)
        self._seconds = Histogram(
            "kbli_turn_seconds",
            "From claim to delivery",
            ["route"],
            buckets=_SECONDS,
            registry=registry,
        )
        self._rounds = Counter("kbli_model_calls", "Model calls answered", registry=registry)
        self._tokens = Counter("kbli_model_tokens", "Tokens", ["direction"], registry=registry)
        self._dollars = Counter("kbli_model_dollars", "Model spend", registry=registry)
        self._tools = Counter("kbli_tool_calls", "Tool calls", ["tool", "error"], registry=registry)
        self.running = Gauge("kbli_turns_running", "Turns in hand", registry=registry)
        self.connected = Gauge("kbli_slack_connected", "1 if events can arrive", registry=registry)
        self.event_age = Gauge(
            "kbli_last_event_age_seconds", "Since the last event", registry=registry
        )
        self.healthy = Gauge("kbli_healthy", "1 if it passes", ["check"], registry=registry)
        self.unanswered = Gauge("kbli_turns_unanswered", "On all replicas", registry=registry)
        self.oldest = Gauge("kbli_oldest_unanswered_seconds", "Its age", registry=registry)
        self.interrupted = Counter(
            "kbli_turns_interrupted", "Attempts put off by an outage", ["by"], registry=registry
        )
        self.task_failures = Counter(
            "kbli_task_failures", "Of long-lived tasks and chores", ["task"], registry=registry
        )

    def observe(self, turn: Mapping[str, Any], seconds: float) -> None:
        self._turns.labels(turn["route"], turn.get("kind", ""), turn["ending"]).inc()
        self._seconds.labels(turn["route"]).observe(seconds)
        self._rounds.inc(turn.get("rounds", 0))
        self._dollars.inc(max(turn.get("cost", 0), 0))
        for direction in ("input", "output"):
            self._tokens.labels(direction).inc(max(turn.get(f"{direction}_tokens") or 0, 0))
        for call in turn.get("tool_calls", ()):
            self._tools.labels(call["tool"], call["error"] or "").inc()
