"""What is in a data set, and what is wrong with it."""

from dataclasses import dataclass
from typing import Any, get_args

from nameclf.data.audit.findings import CHECKS, Finding, Fix, Severity, majority_rows
from nameclf.data.audit.profile import Profile, profile
from nameclf.data.dataset import Dataset

__all__ = ["Audit", "Finding", "Fix", "Profile", "audit"]


@dataclass(frozen=True, eq=False)
class Audit:
    profile: Profile
    ceiling: float  # the best accuracy on all rows, given that one name gets one answer
    findings: list[Finding]  # the most severe first

    def to_json(self) -> dict[str, Any]:
        return {"ceiling": self.ceiling, "findings": [found.to_json() for found in self.findings]}


def audit(dataset: Dataset) -> Audit:
    figures = profile(dataset)
    findings = [finding for check in CHECKS for finding in check(dataset, figures.classes)]
    findings.sort(key=lambda finding: get_args(Severity).index(finding.severity))
    return Audit(figures, float(majority_rows(dataset).mean()), findings)
