"""Chooses passes by chaining back from a goal, and orders them by their contracts."""

from collections.abc import Iterable, Mapping, Sequence, Set
from itertools import product
from typing import NamedTuple

import networkx as nx

from stencil_opt.contracts import Contract, Fact
from stencil_opt.errors import Error


class Step(NamedTuple):
    name: str
    reason: str


class Solver:
    """Plans for a module of which `facts` hold. Ties are broken by name."""

    def __init__(self, contracts: Mapping[str, Contract], facts: Set[Fact]) -> None:
        self.contracts = dict(sorted(contracts.items()))
        self.facts = frozenset(facts)

    def solve(
        self, goal: Contract, wanted: Iterable[str] = (), kept: Set[Fact] = frozenset()
    ) -> list[Step]:
        """Passes that bring the module into the goal's window, and the `wanted` ones.

        The plan stops short of every pass that would remove a fact in `kept`.
        """
        chosen = self._select(goal, dict.fromkeys(wanted, "asked for"))
        graph = self._order(chosen)
        for name, contract in self.contracts.items():
            if contract.by_default and name not in chosen:
                widened = chosen | {name: "an optimisation that runs by default"}
                if (fitting := self._order_if_possible(goal, widened)) is not None:
                    chosen, graph = widened, fitting
        for name in chosen:
            if name in graph and not kept.isdisjoint(self.contracts[name].removes):
                graph.remove_nodes_from([name, *nx.descendants(graph, name)])
        steps = [Step(name, chosen[name]) for name in nx.lexicographical_topological_sort(graph)]
        return self._with_clean_ups(steps, goal)

    def check(self, names: Sequence[str]) -> frozenset[Fact]:
        """The facts after these passes in this order, or an error for the first that cannot run."""
        facts = self.facts
        for name in names:
            contract = self.contracts.get(name, Contract())
            for fact in sorted(set(contract.requires) - facts):
                advice = _advice(self._providers(fact), "provides")
                raise Error(f"{name} cannot run here: it requires {fact} ({fact.meaning}){advice}")
            for fact in sorted(facts & set(contract.forbids)):
                advice = _advice(self._removers(fact), "removes")
                raise Error(f"{name} cannot run here: it forbids {fact} ({fact.meaning}){advice}")
            facts = contract.after(facts)
        return facts

    def _providers(self, fact: Fact, among: Iterable[str] | None = None) -> list[str]:
        names = self.contracts if among is None else among
        return [name for name in names if fact in self.contracts[name].provides]

    def _removers(self, fact: Fact, among: Iterable[str] | None = None) -> list[str]:
        names = self.contracts if among is None else among
        return [name for name in names if fact in self.contracts[name].removes]

    def _select(self, goal: Contract, chosen: dict[str, str]) -> dict[str, str]:
        """Add passes until every window can be reached. The values say why each is there."""
        chosen = dict(chosen)
        while addition := self._next_needed(goal, chosen):
            chosen[addition.name] = addition.reason
        return chosen

    def _next_needed(self, goal: Contract, chosen: Mapping[str, str]) -> Step | None:
        provided = self.facts.union(*(self.contracts[name].provides for name in chosen))
        removed = frozenset[Fact]().union(*(self.contracts[name].removes for name in chosen))
        windows = {"the target": goal} | {name: self.contracts[name] for name in chosen}
        for user, window in windows.items():
            for fact in sorted(provided.intersection(window.forbids) - removed):
                if removers := self._removers(fact):
                    return Step(removers[0], f"removes {fact}, which {user} forbids")
                if fact in self.facts or window is goal:
                    raise Error(f"{user} forbids {fact} ({fact.meaning}), and no pass removes it")
        # Removers come first, because they often provide what is missing along the way.
        for user, window in windows.items():
            for fact in sorted(set(window.requires) - provided):
                if not (providers := self._providers(fact)):
                    raise Error(f"{user} requires {fact} ({fact.meaning}), and no pass provides it")
                if not fact.fleeting:
                    return Step(providers[0], f"provides {fact}, which {user} requires")
        return None

    def _order(self, chosen: Mapping[str, str]) -> "nx.DiGraph[str]":
        """An edge says that one pass must run before another, and for which fact."""
        graph: nx.DiGraph[str] = nx.DiGraph()
        graph.add_nodes_from(chosen)

        def order(earlier: Iterable[str], later: Iterable[str], fact: Fact) -> None:
            if not fact.fleeting:
                pairs = (pair for pair in product(earlier, later) if pair[0] != pair[1])
                graph.add_edges_from(pairs, fact=fact)

        for name in sorted(chosen):
            contract = self.contracts[name]
            for fact in sorted({*contract.requires, *contract.removes}):
                order(self._providers(fact, chosen), [name], fact)
            for fact in sorted(set(contract.requires) - set(contract.removes)):
                order([name], self._removers(fact, chosen), fact)
            for fact in sorted(self.facts.intersection(contract.forbids)):
                order(self._removers(fact, chosen), [name], fact)
        for name in sorted(chosen):
            # A forbidden fact that is yet to come: run once it has gone, or else before it comes.
            for fact in sorted(set(self.contracts[name].forbids) - self.facts):
                removers = self._removers(fact, chosen)
                if removers and not any(nx.has_path(graph, name, other) for other in removers):
                    order(removers, [name], fact)
                else:
                    order([name], self._providers(fact, chosen), fact)

        if not nx.is_directed_acyclic_graph(graph):
            edges = [edge[:2] for edge in nx.find_cycle(graph)]
            demands = (f"{a} must precede {b} for {graph.edges[a, b]['fact']}" for a, b in edges)
            raise Error(f"the passes have no valid order: {'; '.join(demands)}. Leave one out")
        return graph

    def _order_if_possible(
        self, goal: Contract, chosen: dict[str, str]
    ) -> "nx.DiGraph[str] | None":
        try:
            return None if self._next_needed(goal, chosen) else self._order(chosen)
        except Error:
            return None

    def _with_clean_ups(self, steps: Sequence[Step], goal: Contract) -> list[Step]:
        facts, plan = self.facts, list[Step]()
        for step in [*steps, None]:
            user, window = (step.name, self.contracts[step.name]) if step else ("the target", goal)
            for fact in sorted(set(window.requires) - facts):
                if fact.fleeting:
                    provider = self._providers(fact)[0]
                    plan.append(Step(provider, f"provides {fact}, which {user} requires"))
                    facts = self.contracts[provider].after(facts)
            if step is not None:
                plan.append(step)
                facts = window.after(facts)
        self.check([step.name for step in plan])
        return plan


def _advice(passes: Sequence[str], verb: str) -> str:
    if not passes:
        return f", and no pass {verb} that; leave it out"
    return f", which {' or '.join(passes)} {verb}; run that before it, or use `auto`"
