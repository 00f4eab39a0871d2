"""The manual's examples run, and its tables are the code's."""

import re
import shlex

import pytest

from nameclf import cli
from nameclf.settings import RULES, allowed
from nameclf.training.presets import PRESETS
from tests.helpers import ROOT, made_up_names

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(page):
    return re.findall(r"```(python|sh)\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if examples(page)], ids=lambda page: page.name
)
def test_the_examples_run(page, home, tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    made_up_names().to_csv("surnames.csv", index=False)
    made_up_names().set_axis(["Name", "Country"], axis=1).to_excel(
        "people.xlsx", sheet_name="2024", index=False
    )
    (tmp_path / "glove.txt").write_text("the 1 0\nla 0 1\n")
    names = {}
    for language, code in examples(page):
        if language == "python":
            exec(code, names)
        else:
            for line in code.splitlines():
                assert not cli.commands(args=shlex.split(line)[1:], standalone_mode=False)
        assert capfd.readouterr().out


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_every_preset_and_setting_is_documented():
    text = (ROOT / "docs/models.md").read_text("utf-8")
    rows = [f"| `{name}` | {preset.about} |" for name, preset in PRESETS.items()]
    rows += [f"| `{name}` | {allowed(name)} | {rule.help}" for name, rule in RULES.items()]
    assert [row for row in rows if row not in text] == []
