"""The ready model: a run on the world set, in a workspace that ships with the package."""

from typing import TYPE_CHECKING, cast

from nameclf.home import BUILT_IN
from nameclf.workspace.runs import Run

if TYPE_CHECKING:
    from nameclf.model.people import PeopleModel

NAME = "built-in"


def builtin_run() -> Run:
    return Run(BUILT_IN / "runs" / NAME)


def people_model() -> PeopleModel:
    return cast("PeopleModel", builtin_run().model())
