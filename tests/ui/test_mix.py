import pandas as pd
import pytest

from tests.helpers import made_up_names

MARKUP = "=<i>x</i> ![x](pixel.png)"


def test_a_file_has_a_mix_that_splits_and_downloads(server, arrive, tmp_path):
    people = (
        [("Yuki", "Nakamura", "Tokyo")] * 6 + [("Marco", "Rossi", MARKUP)] * 2 + [("", "", "x")]
    )
    file = tmp_path / "people.csv"
    pd.DataFrame(people, columns=["First name", "Last name", "Office"]).to_csv(file, index=False)
    tab = arrive(server).open("?predict_tab=Many+names").upload(file)
    tab.sees("Each name is read from").sees("Left out: 1 row with no answer").sees("Row by row")
    assert tab.page.get_by_role("list", name="Origins").inner_text().startswith("Japanese\n75%")
    assert tab.page.get_by_role("list", name="Regions").inner_text().startswith("East Asian\n75%")
    assert tab.page.locator("#JPN").text_content().startswith("Japanese 75% (")
    assert tab.options("Split by") == ["(none)", "Office"]

    tab.select("Split by", "Office").sees(MARKUP).sees("All of them were left out")
    assert tab.page.locator(".mix i, .mix img").count() == 0
    tab.click("Regions").page.locator("#KOR", has_text="East Asian 75%").wait_for(state="attached")
    saved = pd.read_csv(tab.download("Download the mix").path()).groupby(["group", "level"])
    assert saved["share"].sum().tolist() == pytest.approx([1] * 6, abs=1e-3)
    assert saved["label"].first()[f"'{MARKUP}", "class"] == "Italian"


def test_classes_that_are_not_places_have_no_map(server, arrive, tmp_path):
    made_up_names(40, endings={MARKUP: ("ov",), "b": ("ini",)}).to_csv(
        tmp_path / "t.csv", index=False
    )
    tab = (
        arrive(server)
        .open("data", owner=True)
        .upload(tmp_path / "t.csv")
        .go("Train")
        .train("mlp 1")
    )
    tab.go("Predict").tab("Many names").page.get_by_label("Paste a list").fill("Zubarov\nBedurov")
    tab.page.keyboard.press("Control+Enter")
    tab.sees("Row by row")
    assert tab.page.get_by_role("list", name="Classes").inner_text().startswith(MARKUP)
    assert tab.page.locator(".st-key-atlas, .mix i, .mix img").count() == 0


def test_a_model_of_surnames_is_asked_about_surnames(server, arrive, shared):
    tab = arrive(server).open("data", owner=True).upload(shared / "data/surnames_with_splits.csv")
    tab.go("Train").train("mlp 1").go("Predict").tab("Many names")
    tab.page.get_by_label("Paste a list").fill("Christopher Nakamura\nTanaka")
    tab.page.keyboard.press("Control+Enter")
    tab.sees("by its surname (1 row here)").sees("Row by row")
    assert tab.page.get_by_role("list", name="Origins").inner_text().startswith("Japanese")
