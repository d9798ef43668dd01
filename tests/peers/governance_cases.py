"""Inputs for governance_parity.py: written cases for each tool, and seeded mutations of them."""

import copy
import hashlib
import json
import random
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

Object = dict[str, Any]

GOVERNOR = "scope_and_cost_governor"
WRITES = ["edit_derived_artifact", "rebuild_derived_index", "repair_index"]
FLAGS = ["network", "model_execution", "benchmark", "background"]
POLICY = {"stop": "blocking_only", "record": "ask", "detail": "redacted"}


@dataclass(frozen=True)
class Case:
    tool: str
    """Without the prefix `governance_`."""
    arguments: Object


def digest(value: Any) -> str:
    text = json.dumps(value, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    return "sha256:" + hashlib.sha256(text.encode()).hexdigest()


def seal_of(value: Object, key: str) -> str:
    return digest({name: item for name, item in value.items() if name != key})


def at(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def edited(value: Object, changes: Object) -> Object:
    """A copy with the values at dotted paths replaced."""
    value = copy.deepcopy(value)
    for path, new in changes.items():
        *parents, last = [int(step) if step.isdigit() else step for step in path.split(".")]
        target: Any = value
        for step in parents:
            target = target[step]
        target[last] = new
    return value


def spread(low: float, middle: float, high: float) -> Object:
    return {"minimum": low, "likely": middle, "maximum": high}


def scope_hash(packet: Object) -> str:
    def names(key: str) -> list[str]:
        found = at(packet, "authority", key)
        return sorted(found) if isinstance(found, list) and all(isinstance(n, str) for n in found) else []

    stated = packet["failure_policy"] if isinstance(packet.get("failure_policy"), dict) else {}
    return digest(
        {key: packet.get(key) for key in ("scope", "evidence_boundary", "agent_creation_disclosure")}
        | {key: names(key) for key in ("plan_refs", "user_opt_ins")}
        | {"failure_policy": {key: stated.get(key, POLICY[key]) for key in POLICY}}
    )


def packets_in(arguments: Object) -> list[Object]:
    found = [arguments.get("packet"), arguments.get("governor_packet")]
    for key in ("packets", "governed_packets"):
        found += arguments[key] if isinstance(arguments.get(key), list) else []
    return [packet for packet in found if isinstance(packet, dict)]


@dataclass(frozen=True)
class Inputs:
    """Builds inputs from what URM says about its roles."""

    manifests: dict[str, Object]
    prompt_hashes: dict[str, str]

    def case(self, tool: str, changes: Object | None = None, **arguments: Any) -> Case:
        return self.resealed(Case(tool, edited(arguments, changes or {})))

    def resealed(self, case: Case) -> Case:
        """Mends every hash, so that a change reaches the checks behind them."""
        arguments = copy.deepcopy(case.arguments)
        packets = packets_in(arguments)
        for packet in packets:
            if isinstance(packet.get("authority"), dict):
                packet["authority"]["scope_hash"] = scope_hash(packet)
        if packets and isinstance(operation := arguments.get("operation"), dict):
            operation["scope_hash"] = scope_hash(packets[0])
        for key in ("decision", "governor_decision"):
            if packets and isinstance(decision := arguments.get(key), dict):
                decision["task_packet_hash"] = digest(packets[0])
                decision["output_hash"] = seal_of(decision, "output_hash")
        if isinstance(receipt := arguments.get("governor_receipt"), dict):
            receipt["governed_tasks"] = [self.listing(packet) for packet in packets]
            receipt["receipt_hash"] = seal_of(receipt, "receipt_hash")
        return Case(case.tool, arguments)

    def listing(self, packet: Object) -> Object:
        return {
            "agent_id": packet.get("agent_id"),
            "task_packet_hash": digest(packet),
            "scope_hash": at(packet, "authority", "scope_hash"),
            "prompt_pack_hash": self.prompt_hashes.get(str(packet.get("agent_id"))),
        }

    def packet(self, role: str, agents: int = 1) -> Object:
        manifest = self.manifests[role]
        writes = any(action in WRITES for action in manifest["authority"]["allowed_actions"])
        packet = {
            "schema_version": "research-agent-task/1.0",
            "governance_version": "agent-governance/2.0",
            "run_id": "run-1",
            "workflow_id": "pendulum",
            "agent_id": role,
            "role_manifest_hash": digest(manifest),
            "requester": {"type": "user", "id": "user-1"},
            "purpose": "Check the period at 10°",
            "mode": "final_review",
            "scope": manifest["authority"]
            | {f"allow_{flag}": flag == "model_execution" for flag in FLAGS}
            | {"allowed_paths": ["results", "notes/a.md"], "allowed_sources": ["ledger"]}
            | {"allowed_capabilities": ["data_plot_generation"], "allowed_providers": ["local", "lab"]}
            | {"max_parallelism": 4, "estimated_cost_usd": 0.1, "max_cost_usd": 2},
            "evidence_boundary": {"record_ids": ["claim_1"], "snapshot_hash": digest("snapshot")},
            "authority": {"approval_refs": ["b", "a"], "plan_refs": ["q", "p"], "user_opt_ins": ["agent_creation"]},
            "agent_creation_disclosure": {
                "schema_version": "agent-creation-disclosure/1.0",
                "reason": " A second opinion ",
                "direct_execution_alternative": "Review it in this session",
                "agent_count": agents,
                "delegated_tasks": [f"Review {n}" for n in range(agents)],
                "expected_additional_tokens": spread(10, 200, 3000),
                "expected_elapsed_minutes": spread(1e-05, 2.5, 30),
                "scope": {
                    "paths": ["results", "notes/a.md"],
                    "network": False,
                    "model_execution": True,
                    "writes": writes,
                },
            },
            "failure_policy": POLICY,
            "success_criteria": ["A verdict"],
            "stop_conditions": [],
            "created_at": "2026-01-01T00:00:00Z",
            "expires_at": "2999-01-01T00:00:00Z",
        }
        return copy.deepcopy(packet)

    def decision(self, role: str) -> Object:
        decision: Object = {
            "schema_version": "research-agent-decision/1.0",
            "run_id": "run-1",
            "workflow_id": "pendulum",
            "agent_id": role,
            "role_manifest_hash": digest(self.manifests[role]),
            "status": "pass",
            "summary": "It holds",
            "classification": {"reviewer_verdict": "no_material_objection_found"},
            "findings": [{"finding_id": "f1", "severity": "low", "evidence_refs": ["claim_1"]}],
            "authority_used": ["emit_decision"],
            "attribution": dict.fromkeys(["requester", "proposer", "executor", "reviewer"], "x"),
            "started_at": "2026-01-01T00:00:00Z",
            "completed_at": "2026-01-01T00:01:00Z",
        } | {key: [] for key in ("evidence", "commands", "decisions", "recommended_actions", "limitations")}
        if role == GOVERNOR:
            decision["classification"] = {
                "necessity_verdict": "required",
                "additional_work": "optional",
                "difficulty": "low",
                "estimate_confidence": "high",
                "scope_verdict": "within_approved_scope",
                "reviewed_plan_hash": digest("plan"),
            }
            decision["decisions"] = [
                {
                    "elapsed_time_range": {"minimum": "1 min", "likely": 2, "maximum": "5 min"},
                    "work_units": {"files": [1, 2]},
                    "resource_cost": {"usd": 0},
                    "assumptions": ["Small files"],
                    "evidence_refs": ["p"],
                    "user_choice_required": False,
                }
            ]
        return decision

    def written(self) -> Iterator[Case]:
        yield Case("get_capabilities", {})
        for role in [*self.manifests, "nobody", ""]:
            yield Case("get_role_manifest", {"agent_id": role})
            yield Case("get_role_prompt_contract", {"agent_id": role})
        for group in (self.tasks, self.decisions, self.dispatches, self.operations, self.batches, failures):
            yield from group()

    def tasks(self) -> Iterator[Case]:
        tool = "validate_task_packet"
        for role in self.manifests:
            for mode in ("lightweight", "benchmark", "final_review"):
                yield self.case(tool, packet=self.packet(role) | {"mode": mode})
            yield self.case(tool, packet=self.packet(role) | {"evidence_boundary": {}})
            yield self.case(tool, {"packet.authority.approval_refs": []}, packet=self.packet(role))
        packet = self.packet("retrieval_governor")
        for expiry in (
            None, "2001-01-01T00:00:00Z", "9999-12-31T23:59:59Z", "2999-01-01", "2999-01-01T00:00:00", "soon",
            "2999-01-01 00:00+05:30", "29990101T000000Z", "2999-01-01T00:00:00.123456789-0800", "2999-02-30T00:00Z",
            "2999-01-01T00:00:00z", "2999-01-01T23:59:60Z", "2999-01-01T00:00Z[UTC]", "2999-W01-1T00:00Z", 29990101,
        ):  # fmt: skip
            yield self.case(tool, packet=packet | {"expires_at": expiry})
        for key, value in (
            ("estimated_cost_usd", 2.0), ("estimated_cost_usd", 2.01), ("max_parallelism", 4.0),
            ("allowed_capabilities", ["host_visualization"]), ("allowed_capabilities", ["shell"]),
            ("allowed_actions", WRITES), ("forbidden_actions", WRITES[1:]),
        ):  # fmt: skip
            yield self.case(tool, {f"packet.scope.{key}": value}, packet=packet)
        yield Case(tool, {"packet": json.dumps(self.case(tool, packet=packet).arguments["packet"])})
        yield Case(tool, {"packet": {}})

    def decisions(self) -> Iterator[Case]:
        changes: list[Object] = [
            {}, {"status": "fail"}, {"commands": ["ls"]}, {"authority_used": WRITES}, {"findings.0.evidence_refs": []},
            {"classification.scope_verdict": "blocked"}, {"classification.additional_work": "required"},
            {"classification.necessity_verdict": "out_of_scope"}, {"decisions.0.user_choice_required": True},
            {"decisions.0.work_units.files": " TBD "}, {"decisions.0.resource_cost.usd": "Unknown so far"},
            {"decisions.0.evidence_refs": []}, {"attribution.provider_reported_model": "m"},
        ]  # fmt: skip
        packet, governed = self.packet(GOVERNOR), [self.packet(role) for role in self.reviewers()]
        receipt = "prepare_scope_governor_receipt"
        for tool in ("validate_decision", "capture_codex_decision"):
            for role in self.manifests:
                yield self.case(tool, packet=self.packet(role), decision=self.decision(role))
        for change in changes:
            decision = edited(self.decision(GOVERNOR), change)
            yield self.case("validate_decision", packet=packet, decision=decision)
            yield self.case("capture_codex_decision", packet=packet, decision=decision)
            yield self.case(receipt, governor_packet=packet, governor_decision=decision, governed_packets=governed)
        for role in (GOVERNOR, "retrieval_governor"):
            for tasks in ([], [packet], governed[::-1], [governed[0] | {"run_id": "run-2"}]):
                mine = {"governor_packet": self.packet(role), "governor_decision": self.decision(role)}
                yield self.case(receipt, **mine, governed_packets=tasks)
        reviews = {"decisions": [self.decision(role) for role in self.reviewers()[:2]]}
        for key, values in (
            ("status", ["pass", "fail", "blocked", "inconclusive"]),
            ("findings.0.severity", ["high", "critical", "Critical"]),
            ("classification.reviewer_verdict", ["reject_claim"]),
        ):
            for value in values:
                for claim in ({}, {"claim_type": "causal"}, {"claim_type": "descriptive"}):
                    yield Case("evaluate_gate", edited(reviews, {f"decisions.0.{key}": value}) | claim)
        yield Case("evaluate_gate", {"decisions": []})
        opposites = ("reject_claim", "no_material_objection_found")
        yield Case("evaluate_gate", {"decisions": [{"classification": {"reviewer_verdict": v}} for v in opposites]})

    def reviewers(self) -> list[str]:
        return [role for role, manifest in self.manifests.items() if manifest["role_type"] == "critical"]

    def dispatches(self) -> Iterator[Case]:
        receipt = {"schema_version": "scope-governor-receipt/1.0", "governor_status": "pass"}
        receipt |= {"run_id": "run-1", "workflow_id": "pendulum"}
        for role in self.manifests:
            yield self.case("prepare_codex_dispatch", packet=self.packet(role), governor_receipt=receipt)
            yield self.case("prepare_codex_dispatch", packet=self.packet(role))
        for key, value in (("reason", "é" * 4000), ("reason", "é" * 4001), ("scope.network", True), ("agent_count", 2)):
            change = {f"packet.agent_creation_disclosure.{key}": value}
            yield self.case("prepare_codex_dispatch", change, packet=self.packet(GOVERNOR))
        four = [self.packet(role, agents=4) for role in self.reviewers()]
        unpinned = [packet | {"evidence_boundary": {"result_ids": ["r"]}} for packet in four]
        for packets in (four, four[::-1], unpinned, unpinned[:1] + four[1:], four[1:], four + four[:1], []):
            yield self.case("prepare_codex_critical_batch", packets=packets, governor_receipt=receipt)
        yield self.case("prepare_codex_critical_batch", packets=four)

    def operations(self) -> Iterator[Case]:
        read = {"action": "inspect_artifact", "paths": ["results/a.csv"]}
        model = {"model_execution": True, "provider": "lab", "estimated_cost_usd": 1.5}
        changes: list[Object] = [
            {}, model, model | {"estimated_cost_usd": 2.5}, model | {"estimated_cost_usd": None},
            {"model_execution": True}, {"parallelism": 4}, {"parallelism": 5}, {"parallelism": None},
            {"action": "repair_index", "writes": True}, {"action": "repair_index"}, {"action": " emit_finding "},
            {"capabilities": ["host_visualization"]}, {"capabilities": ["data_plot_generation"]}, {"command": "ls"},
            {"sources": ["ledger"]}, {"sources": ["web"]}, {"declared_out_of_scope": True}, {"experimental": True},
            {"declared_out_of_scope": True, "necessity": "required", "necessity_reason": "asked"},
            {"goal_requirement_ref": "g", "alternatives": ["wait"]}, {"benefit_ref": "b", "storage_bytes": 10**12},
            {"elapsed_time_minutes": spread(1, 2, 3.5), "estimate_evidence_refs": ["e"]},
            {"elapsed_time_minutes": spread(3, 2, 1)}, {"work_units": {"files_to_read": 99, "model_runs": 1}},
            {"work_units": {"files_to_modify": 2, "tests_to_run": 1}}, {"work_units": {"benchmark_runs": 3}},
            *({flag: True, "work_units": {"tests_to_run": 13}} for flag in FLAGS),
            *({"paths": [path]} for path in ("./results//a/", "results/../x", "/results", "results2", "notes", ".")),
        ]  # fmt: skip
        packet = self.packet("research_memory_maintainer")
        for change in changes:
            yield Case("assess_plan", {"operation": read | change})
            for plans in (["p"], []):
                plan = {"packet.authority.plan_refs": plans}
                yield self.case("evaluate_operation", plan, operation=read | change, packet=packet)

    def batches(self) -> Iterator[Case]:
        tool, four = "preflight_parallel_batch", self.reviewers()
        pair = [GOVERNOR, "retrieval_governor"]
        limits = {"max_workers": 4, "aggregate_cost_ceiling_usd": 1}
        for roles in (pair, [GOVERNOR, *four], [GOVERNOR, *four[1:]], pair + four, pair + pair[1:], four, pair[:1], []):
            yield self.case(tool, None, packets=[self.packet(role) for role in roles], **limits)
        changes: list[Object] = [
            *({"max_workers": workers} for workers in (0, 1, 5, 2.0, "2", 2.5, True)),
            *({"aggregate_cost_ceiling_usd": ceiling} for ceiling in (-1, 0.19, 0.2, "1.5")),
            *({"declared_costs_usd": dict.fromkeys(pair, cost)} for cost in (0, 0.5, 0.6, 3, -1)),
            {"declared_costs_usd": {GOVERNOR: 0}},
        ]
        for change in changes:
            yield self.case(tool, change, packets=[self.packet(role) for role in pair], **limits)


def failures() -> Iterator[Case]:
    policies: list[Object] = [
        {},
        {"task": {"failure_policy": {"stop": "always", "record": "full", "detail": "full"}}},
        {
            "task": {"failure_policy": {"stop": "", "record": "full"}},
            "profile": {"failure_policy": {"stop": "blocking_only"}},
        },
        {"profile": {"governance": {"failure_policy": {"record": "full", "detail": "hashes_only"}}}},
        {"profile": {"failure_policy": {}, "governance": {"failure_policy": {"stop": "always"}}}},
        {"task": {"failure_policy": {"record": "off"}}},
    ]
    detail = {"API_Key": "k", "log": ["Authorization: Bearer abc; token=t, tokens=3", 7]}
    for policy in policies:
        yield Case("resolve_failure_policy", policy)
        for code in ("gov-scope-001", "GOV-PLAN-001", "INTEGRITY", "EVIDENCE_GAP", "cancelled", "REJECT", "NEGATIVE"):
            failure: Object = {"run_id": "run-1", "code": code, "blocking": False, "detail": detail}
            yield Case("prepare_failure_record", policy | {"failure": failure})
        for failure in (
            {},
            {"classification": "user_cancelled", "message": "password = x"},
            {"classification": "oops"},
        ):
            yield Case("prepare_failure_record", policy | {"failure": failure})
    yield Case("prepare_failure_record", policies[1] | {"failure": {"detail": "pushed with ghp_" + "a1" * 18}})


ODD_VALUES: list[Any] = [
    None, True, False, 0, 1, -1, 3, 0.5, 2.0, 10**9, "", " ", "\x1f", "x", "tbd", "é\u2028", GOVERNOR,
    [], [""], ["x"], ["x", "x "], [1], [[]], [{}], WRITES, ["host_visualization"], {}, {"x": 1},
]  # fmt: skip


def mutated(case: Case, rng: random.Random) -> Case:
    """A copy with one value, at any depth, dropped, doubled, joined by a stranger or replaced."""

    def slots(value: Any) -> Iterator[tuple[Any, Any]]:
        keys = list(value) if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else []
        for key in keys:
            yield value, key
            yield from slots(value[key])

    arguments = json.loads(json.dumps(case.arguments))
    places = list(slots(arguments))
    parent, key = rng.choice(places) if places else (arguments, "extra")
    roll = rng.random()
    if roll < 0.2 and places:
        del parent[key]
    elif roll < 0.3 and isinstance(key, int):
        parent.append(copy.deepcopy(parent[key]))
    elif roll < 0.3:
        parent["extra"] = "x"
    else:
        parent[key] = copy.deepcopy(rng.choice(ODD_VALUES))
    return Case(case.tool, arguments)
