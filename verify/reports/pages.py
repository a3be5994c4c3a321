"""The page of one claim."""

from itertools import islice

from verify.checker.instances import indices
from verify.checker.steps import Step
from verify.claims.catalogue import paper_ids
from verify.claims.claim import Disproof, EachK, Sampled, Support
from verify.claims.evidence import Evidence
from verify.claims.obligations import step_of
from verify.claims.verdicts import STATUSES
from verify.factor_model.symbols import k
from verify.reports import witnesses
from verify.reports.errata import slips_table
from verify.reports.markdown import bullets, document, section, text
from verify.reports.proofs import Steps, sizes_in_words, tally_in_words
from verify.reports.report import Report, counted, label, link, sentence, worded
from verify.reports.typesetting import Typesetter

_MOST_INSTANCES = 4  # of a family's relations, on a page


def _writes_out(family: EachK, step: Step, size: int) -> bool:
    """Whether the family is the step about every k, written out."""
    if step.title != family.title or k not in indices(step.statement):
        return False
    ours, theirs = ([(x.statement.conclusion, x.statement.given) for x in f.at(size)] for f in (family, EachK.of(step)))
    return ours == theirs


class _Page:
    def __init__(self, report: Report, name: str) -> None:
        self.report, self.name, self.verdict = report, name, report.verdicts[name]
        self.claim, self.findings = self.verdict.claim, self.verdict.findings
        self.setter = Typesetter(self.claim.model)
        self.steps = Steps(report, name, self.setter)
        self._families: set[tuple[object, int]] = set()

    def _worded(self, words: str) -> str:
        return worded(self.name, words)

    def _samples(self, found: Evidence) -> str:
        return tally_in_words(found.tally, self.report.options.arithmetic)

    def verdict_blocks(self) -> list[str]:
        report, verdict = self.report, self.verdict
        repair, original = report.repair(self.name), self.name.removesuffix("-repaired")
        rules = [self._worded(words.removeprefix("rule: ")) for words in verdict.assumes if words.startswith("rule: ")]
        cited = [self._worded(words) for words in verdict.assumes if not words.startswith("rule: ")]
        reason = verdict.reason * (verdict.status != "open")  # what breaks it is listed
        has_domain = bool(self.claim.parts or self.claim.domain)
        facts = {
            "Stated for" if verdict.status == "refuted" else "Domain": report.domain(self.name) * has_domain,
            "Missing" if reason == self.claim.missing else "Reason": self._worded(reason),
            "Uses": report.links(verdict.uses),
            "Broken by": report.links(verdict.broken_by),
            "Breaks": report.links(report.broken(self.name)),
            "Repaired as": f"{link(repair)}: {report.title(repair)}" if repair else "",
            "Repairs": report.links({original} - {self.name}),
            "Assumes": "".join(f"\n  - {words}" for words in cited),
            "Rules of inference": "; ".join(rules),
        }
        return [
            f"**{verdict.status.title()}**: {STATUSES[verdict.status]}.",
            bullets(f"**{key}:** {value}".replace(" \n", "\n") for key, value in facts.items() if value),
        ]

    def statement(self) -> list[str]:
        blocks, several = [self._worded(self.claim.text)], len(self.claim.parts) > 1
        for n, (part, found) in enumerate(zip(self.claim.parts, self.findings.parts, strict=True), 1):
            step = step_of(part)
            blocks.append(f"### {f'Part {n}' if several else 'As checked'}. {self._worded(step.title)}")
            blocks += self.steps.statement(step)
            self.steps.stated[step] = f"part {n} of the statement" if several else "the statement"
            blocks.append(self._samples(found))
        if not self.claim.parts:
            blocks.append("The checker has not judged this statement as a whole.")
        return blocks

    def _refuted(self, step: Step, found: Evidence, stem: str, exhibits: bool = False) -> list[str]:
        if found.refutation is None:
            return ["No counterexample was found."]
        fails = witnesses.fails(self.name, found.refutation.counterexample)
        return [
            f"It **{fails}**. {witnesses.origin(found.refutation)}",
            witnesses.values(self.claim, step.statement, found.refutation, self.setter, exhibits),
            witnesses.picture(self.report, f"{self.name}.{stem}", step.statement, found.refutation),
        ]

    def counterexamples(self) -> list[str]:
        blocks: list[str] = []
        for n, (part, found) in enumerate(zip(self.claim.parts, self.findings.parts, strict=True), 1):
            if found.refutation or isinstance(part, Disproof):
                certified = self.verdict.certificate and self.verdict.certificate.get("part") == n - 1
                blocks.append(f"### To part {n}. {self._worded(part.title)}" * (len(self.claim.parts) > 1))
                blocks += self._refuted(step_of(part), found, f"part-{n}", exhibits=bool(certified))
        return blocks

    def proof(self) -> list[str]:
        proof = self.findings.proof
        if proof is None or self.verdict.status == "refuted":
            return []
        if proof.failure:
            is_said = proof.failure == self.verdict.reason
            return [] if is_said else [f"The checker has no proof. {self._worded(sentence(proof.failure))}"]
        if proof.sizes:
            return [f"**Certified** for {sizes_in_words(proof.sizes)}, one k at a time. It is not proved for every k."]
        return self.steps.proof([step_of(part) for part in self.claim.parts])

    def _instances(self, family: EachK) -> list[str]:
        size = family.sizes(self.report.options.max_k)[0]
        if same := next((step for step in self.steps.stated if _writes_out(family, step, size)), None):
            return [f"This is {self.steps.stated[same]}, written out for each k."]
        if (family.build, size) in self._families:
            return ["These are the relations shown above."]
        self._families.add((family.build, size))
        members = family.at(size)
        telling = (x.statement for x in members if len(set(x.statement.conclusion.sides)) > 1)
        shown = list(islice(filter(self.setter.is_short, telling), _MOST_INSTANCES))
        blocks = [block for statement in shown for block in self.setter.statement(statement, is_brief=True)]
        if len(shown) == len(members):
            return [f"The smallest case, k = {size}, reads:" if members else f"k = {size} has no case.", *blocks]
        if not shown:
            return ["Written out, its relations are too long or too plain to print."]
        return [f"The smallest case, k = {size}, has {counted(len(members), 'relation')}, among them:", *blocks]

    def _support(self, item: Support, found: Evidence, position: int) -> list[str]:
        failure = found.proof.failure if found.proof else ""
        if isinstance(item, Step) and not failure:
            return self.steps.proof([item])
        subject = item.subject if isinstance(item, Sampled) else item.step if isinstance(item, Disproof) else item
        kind = {Disproof: "Disproof", Sampled: "At random points", EachK: "For each k"}.get(type(item), "Unproved")
        blocks = [f"### {kind}. {self._worded(item.title)}"]
        blocks += self._instances(subject) if isinstance(subject, EachK) else self.steps.statement(subject)
        if isinstance(item, Disproof):
            return blocks + self._refuted(item.step, found, f"step-{position}")
        if failure:
            return [*blocks, f"**Not proved.** {self._worded(sentence(failure))}"]
        if found.proof and found.proof.sizes:
            return [*blocks, f"**Certified** for {sizes_in_words(found.proof.sizes)}, on the whole domain."]
        return [*blocks, self._samples(found) or "It could not be sampled."]

    def support(self) -> list[str]:
        items = enumerate(zip(self.claim.steps, self.findings.steps, strict=True), 1)
        return [block for position, (item, found) in items for block in self._support(item, found, position)]

    def reproduce(self) -> list[str]:
        source = f"`proofs_checks/{self.name.replace('-', '_')}.py`" if self.name in paper_ids() else "your file"
        certificate = f" `bethe-verify recheck` replays its [certificate](certificates/{self.name}.json)."
        return [
            self.report.command("check", self.name),
            f"The claim is defined in {source}." + certificate * bool(self.verdict.certificate),
        ]


def page(report: Report, name: str, gallery: str = "") -> str:
    """The claim's page. `gallery` is a figure of real graphs that belongs on it, as Markdown."""
    writer, claim = _Page(report, name), report.verdicts[name].claim
    body = [
        *writer.verdict_blocks(),
        *section("## Statement", writer.statement()),
        *section("## Counterexample", writer.counterexamples()),
        *section("## Proof", writer.proof()),
        *section("## Further checks", writer.support()),
        *section("## On real graphs", [gallery]),
        *section("## Errata", [slips_table(report, name)]),
    ]
    notation = section("## Notation", writer.setter.notation())
    heading = f"# {text(label(name))}" + f": {report.title(name)}" * (claim.title != name)
    links = "[All claims](README.md) · [Errata](errata.md)" + " · [Notation](#notation)" * bool(notation)
    return document([heading, links, *body, *notation, *section("## Reproduce", writer.reproduce())])
