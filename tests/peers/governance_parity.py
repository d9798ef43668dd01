"""Compares the fifteen governance tools of `custody` and of URM, over MCP.

Run it with the Python of a venv that holds `universal-research-mcp` and `mcp`. Each server gets
its own copy of the archive. Exits 1 on any difference that DELIBERATE does not explain.
"""

import argparse
import asyncio
import json
import random
import re
import shutil
import sys
import tempfile
from collections import Counter
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from governance_cases import GOVERNOR, Case, Inputs, Object, at, digest, mutated, packets_in, seal_of
from mcp import ClientSession, StdioServerParameters
from mcp.client.stdio import stdio_client
from mcp.types import TextContent

PREFIX = "governance_"
ENVIRONMENT = {"URAG_FAILURE_STOP_POLICY": "current_step", "UNIVERSAL_RESEARCH_FAILURE_RECORD": "metadata_only"}
VERDICTS = ("valid", "accepted", "dispatchable", "eligible", "preflight_passed")
SEALS = {
    "role-prompt-pack/1.0": "prompt_pack_hash",
    "scope-governor-receipt/1.0": "receipt_hash",
    "urag-codex-dispatch/3.0": "dispatch_hash",
    "urag-codex-critical-batch/2.0": "batch_hash",
}
# Values that depend on wording or on the clock. Only their type is compared.
WORDED = {
    *SEALS.values(), "mission", "role_prompt", "role_prompt_hash", "prompt_registry_hash", "user_visible_summary",
    "authority_basis", "chat_disclosure", "occurred_at", "failure_id",
}  # fmt: skip


@dataclass(frozen=True)
class Answer:
    reply: Object | None
    """None if the call failed."""
    text: str

    @property
    def allows(self) -> bool:
        return self.reply is not None and all(self.reply.get(key, True) for key in VERDICTS)

    @property
    def codes(self) -> set[str]:
        return {issue["code"] for issue in at(self.reply, "issues") or []}

    def essence(self) -> str:
        return json.dumps(essence(self.reply), sort_keys=True)


def essence(value: Any) -> Any:
    """A reply without its wording. Seals are checked here, since they cannot be compared."""
    if isinstance(value, list):
        return [essence(item) for item in value]
    if not isinstance(value, dict):
        return value
    seal = SEALS.get(str(value.get("schema_version")))
    kept: Object = {"sealed": value.get(seal) == seal_of(value, seal)} if seal else {}
    if "failure_id" in value:
        keys = ("run_id", "workflow_id", "agent_id", "operation_id", "code", "detail_sha256")
        named = digest({key: value[key] for key in keys} | {"timestamp": value["occurred_at"]})
        kept["sealed"] = value["failure_id"] == "failure_" + named[7:27]
    for key, item in value.items():
        if key in WORDED or (seal == "prompt_pack_hash" and isinstance(item, list)):
            kept[key] = type(item).__name__
        elif key == "issues":
            kept[key] = sorted({(issue["code"], *sorted(issue)) for issue in item})
        elif key == "blockers":
            kept[key] = [blocker | {"reason": bool(blocker["reason"])} for blocker in item]
        else:
            kept[key] = sorted(item) if key == "prompt_pack_hashes" else essence(item)
    return kept


def members(value: Any) -> Iterator[tuple[str, Any]]:
    for key, item in value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else []:
        yield str(key), item
        yield from members(item)


def has(case: Case, keys: str, test: Callable[[Any], object]) -> bool:
    return any(key in keys.split() and test(value) for key, value in members(case.arguments))


def urm_raises(case: Case, urm: Answer, ours: Answer) -> bool:
    """URM fails with a Python exception; we refuse with issues."""
    raised = (urm.reply is None and "validation error" not in urm.text) or "failed closed" in urm.text
    return raised and bool(ours.codes)


def list_of_another_type(case: Case, urm: Answer, ours: Answer) -> bool:
    """Where an array belongs, URM walks a string or an object; we refuse it."""
    keys = {
        "evaluate_gate": "findings",
        "validate_decision": "allowed_actions",
        "capture_codex_decision": "allowed_actions",
    }
    odd = has(case, keys.get(case.tool, ""), lambda value: value and isinstance(value, (str, dict)))
    return odd and not ours.allows


def limit_of_another_type(case: Case, urm: Answer, ours: Answer) -> bool:
    """Both refuse a batch with a malformed limit; URM may also convert it, and report a cost."""
    limits = [
        at(packet, "scope", key) for packet in packets_in(case.arguments) for key in ("max_parallelism", "max_cost_usd")
    ]
    odd = case.tool == "preflight_parallel_batch" and any(isinstance(limit, (bool, str)) for limit in limits)
    return odd and not ours.allows and urm.codes == ours.codes | {"GOV-COST-001"}


def flag_for_a_number(case: Case, urm: Answer, ours: Answer) -> bool:
    """URM reads true and false as numbers in a batch's arguments; we fail the call."""
    costs = case.arguments.get("declared_costs_usd")
    numbers = [case.arguments.get("max_workers"), case.arguments.get("aggregate_cost_ceiling_usd")]
    numbers += costs.values() if isinstance(costs, dict) else []
    return ours.reply is None and any(isinstance(number, bool) for number in numbers)


def null_claim_type(case: Case, urm: Answer, ours: Answer) -> bool:
    """URM fails on a null claim type; we take the default."""
    return case.arguments.get("claim_type", "") is None and at(ours.reply, "claim_type") == "publication"


def other_spelling(case: Case, urm: Answer, ours: Answer) -> bool:
    """URM's gate passes over a word in capitals or with outer spaces; we read it."""
    keys = "severity status reviewer_verdict claim_type"
    odd = has(case, keys, lambda value: isinstance(value, str) and value != value.strip().lower())
    return case.tool == "evaluate_gate" and odd and not ours.allows


def verdicts_of_one_agent(case: Case, urm: Answer, ours: Answer) -> bool:
    """Of opposite verdicts under one agent id, URM counts the last; we report a conflict."""
    if case.tool != "evaluate_gate" or "GOV-CONFLICT-001" not in ours.text:
        return False
    agents = [str(at(decision, "agent_id")) for decision in case.arguments["decisions"]]
    return len(set(agents)) < len(agents)


def container_for_a_label(case: Case, urm: Answer, ours: Answer) -> bool:
    """An array or object given as an id, a code or a time is spelled as JSON, not as Python."""
    keys = {
        "evaluate_gate": "agent_id",
        "prepare_failure_record": "run_id code",
        "prepare_scope_governor_receipt": "completed_at",
    }
    odd = has(case, keys.get(case.tool, ""), lambda value: value and isinstance(value, (list, dict)))
    return odd and sorted(re.sub(r"""['"\\ ]""", "", urm.essence())) == sorted(
        re.sub(r"""['"\\ ]""", "", ours.essence())
    )


def week_date(case: Case, urm: Answer, ours: Answer) -> bool:
    """URM reads an expiry written as a week date; we call it malformed."""
    return has(case, "expires_at", lambda value: "-W" in str(value)) and "GOV-OUTPUT-001" in ours.codes


def more_masking(case: Case, urm: Answer, ours: Answer) -> bool:
    """We also mask credentials that are known by their form."""
    differing = {key for key, value in essence(urm.reply or {}).items() if at(essence(ours.reply), key) != value}
    return (
        has(case, "detail", lambda value: "ghp_" in str(value))
        and "ghp_" not in ours.text
        and (bool(differing) and differing <= {"detail", "detail_sha256", "detail_hashes"})
    )


DELIBERATE = (
    urm_raises, list_of_another_type, limit_of_another_type, flag_for_a_number, null_claim_type,
    other_spelling, verdicts_of_one_agent, container_for_a_label, week_date, more_masking,
)  # fmt: skip


@asynccontextmanager
async def serve(*command: str | Path) -> AsyncIterator[ClientSession]:
    program, *arguments = map(str, command)
    server = StdioServerParameters(command=program, args=arguments, env=ENVIRONMENT)
    with tempfile.TemporaryFile("w") as log:
        async with stdio_client(server, errlog=log) as streams, ClientSession(*streams) as session:
            await session.initialize()
            yield session


async def ask(session: ClientSession, case: Case) -> Answer:
    result = await asyncio.wait_for(session.call_tool(PREFIX + case.tool, case.arguments), timeout=60)
    text = "".join(block.text for block in result.content if isinstance(block, TextContent))
    return Answer(None if result.isError else json.loads(text), text)


async def signatures(session: ClientSession) -> dict[str, tuple[list[str], list[str]]]:
    tools = (await session.list_tools()).tools
    return {
        tool.name: (sorted(tool.inputSchema.get("properties", {})), sorted(tool.inputSchema.get("required", [])))
        for tool in tools
        if tool.name.startswith(PREFIX)
    }


async def learn_roles(urm: ClientSession) -> Inputs:
    hashes = at((await ask(urm, Case("get_capabilities", {}))).reply, "prompt_registry", "prompt_pack_hashes")
    answers = {role: await ask(urm, Case("get_role_manifest", {"agent_id": role})) for role in hashes}
    return Inputs({role: at(answer.reply, "manifest") for role, answer in answers.items()}, hashes)


async def honours(issuer: ClientSession, reader: ClientSession, inputs: Inputs) -> bool:
    """Whether a receipt that one server really issued lets the other dispatch."""
    request = inputs.case(
        "prepare_scope_governor_receipt",
        governor_packet=inputs.packet(GOVERNOR),
        governor_decision=inputs.decision(GOVERNOR),
        governed_packets=[inputs.packet("retrieval_governor")],
    )
    receipt = at((await ask(issuer, request)).reply, "receipt")
    dispatch = {"packet": request.arguments["governed_packets"][0], "governor_receipt": receipt}
    return (await ask(reader, Case("prepare_codex_dispatch", dispatch))).allows


async def compare(urm: ClientSession, ours: ClientSession, mutations: int, seed: int) -> list[str]:
    """Prints a table of what was compared, and returns the differences."""
    differences: list[str] = []
    expected, found = await signatures(urm), await signatures(ours)
    if expected != found:
        differences.append(f"tools or arguments\n  URM:  {expected}\n  ours: {found}")
    inputs = await learn_roles(urm)
    for name, issuer in (("URM's", urm), ("our own", ours)):
        if not await honours(issuer, ours, inputs):
            differences.append(f"we refuse {name} receipt")
    if await honours(ours, urm, inputs):
        differences.append("URM accepts our receipt, and the manual says that it does not")

    explained: Counter[str] = Counter()

    async def run(case: Case, tally: Counter[str]) -> bool:
        theirs, mine = await asyncio.gather(ask(urm, case), ask(ours, case))
        if theirs.essence() == mine.essence():
            tally["allow" if mine.allows else "refuse" if mine.reply else "error"] += 1
        elif rule := next((rule for rule in DELIBERATE if rule(case, theirs, mine)), None):
            tally["deliberate"] += 1
            explained[rule.__doc__ or rule.__name__] += 1
        else:
            tally["differ"] += 1
            differences.append(
                f"{case.tool} {json.dumps(case.arguments)}\n  URM:  {' '.join(theirs.text.split())}\n  ours: {mine.text}"
            )
        return theirs.allows

    rng, written = random.Random(seed), list(inputs.written())
    columns = ("allow", "refuse", "error", "deliberate", "differ")
    print(f"{'':32}", *(f"{column:>10}" for column in columns))
    total: Counter[str] = Counter()
    for tool in (name.removeprefix(PREFIX) for name in expected):
        tally: Counter[str] = Counter()
        cases = [case for case in written if case.tool == tool]
        allowed = [case for case in cases if await run(case, tally)]
        if not allowed:
            differences.append(f"{tool}: URM allows no written case, so little was compared")
        for _ in range(mutations if any(case.arguments for case in allowed) else 0):
            case = mutated(rng.choice(allowed if rng.random() < 0.8 else cases), rng)
            case = mutated(case, rng) if rng.random() < 0.3 else case
            await run(inputs.resealed(case) if rng.random() < 0.8 else case, tally)
        print(f"{tool:32}", *(f"{tally[column]:10}" for column in columns))
        total += tally
    print(f"{f'all {total.total()}':32}", *(f"{total[column]:10}" for column in columns))
    for reason, count in explained.most_common():
        print(f"{count:6}  {reason}")
    return differences


async def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("custody", type=Path, help="the custody binary")
    parser.add_argument("archive", type=Path, help="an archive, which is copied and left as it is")
    parser.add_argument("--mutations", type=int, default=150, help="for each tool")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        theirs, mine = (shutil.copytree(options.archive, Path(scratch, name)) for name in ("urm", "custody"))
        async with (
            serve(
                Path(sys.executable).with_name("universal-research"), "serve", "--root", theirs, "--no-auto-index"
            ) as urm,
            serve(options.custody.resolve(), "-C", mine, "mcp", "--tools", "all") as ours,
        ):
            differences = await compare(urm, ours, options.mutations, options.seed)
    for difference in differences:
        print(f"\nDIFFERENCE {difference}", file=sys.stderr)
    return 1 if differences else 0


if __name__ == "__main__":
    sys.exit(asyncio.run(main()))
