"""A name whose parts stand in separate columns."""

import pandas as pd
import pytest
from hypothesis import given, seed
from hypothesis import strategies as st

from nameclf.data import ChoiceNeeded, preview_names, read_names, read_table, to_dataset
from nameclf.data.read import files
from tests.data.saving import delimited, names, pasted, workbook

PEOPLE = [("Emily", "Liu"), ("Pieter", "van den Berg"), ("", "Sato"), ("Sukarno", ""), ("", "")]
WHOLE = ["Liu, Emily", "van den Berg, Pieter", "Sato", "Sukarno", ""]
HEADERS = """First name/Last name, given_name/family_name, FIRSTNAME/LASTNAME, firstName/lastName,
    First/Last, Given/Family, Forename(s)/Surname, Name/Surname, Vorname/Nachname, Vorname/Name,
    prénom/nom, PRENOM/Nom de famille, nombre/apellido, Nombre(s)/Apellido(s), Nombres/Apellidos,
    nome/cognome, Nom/Cognoms, Voornaam/Achternaam, Imię/Nazwisko, Имя/Фамилия, Adı/Soyadı, 名/姓,
    名字/姓氏, 이름/성, Customer First Name/Customer Last Name, person.first/person.last"""


@pytest.mark.parametrize("headers", HEADERS.split(","), ids=str.strip)
def test_family_and_given_names_are_joined_without_a_question(headers):
    first, last = headers.strip().split("/")
    rows = [(number, *person) for number, person in enumerate(PEOPLE)]
    source = pasted(delimited(rows, ("id", first, last)))
    assert names(source, whole_names=True) == WHOLE
    assert preview_names(source, whole_names=True)[1] == [last]


@pytest.mark.parametrize(
    ("text", "whole"),
    [
        ("First name,Middle name,Last name\nAnn,Marie,Lee", "Lee, Ann Marie"),
        ("Last,First,MI\nLee,Ann,M", "Lee, Ann M"),
        ("Nombre,Apellido materno,Apellido paterno\nAna,Ruiz,Gil", "Gil Ruiz, Ana"),
        ("nombre,apellido1,apellido2\nAna,Gil,", "Gil, Ana"),
        (
            "Primer nombre,Segundo nombre,Primer apellido,Segundo apellido\nAna,Eva,Gil,Ruiz",
            "Gil Ruiz, Ana Eva",
        ),
        ("Voornaam,Tussenvoegsel,Achternaam\nJan,de,Vries", "de Vries, Jan"),
        ("Фамилия,Имя,Отчество\nПетров,Иван,Ильич", "Петров, Иван Ильич"),
        ("Name,First name,Last name,Maiden name\nAnn Lee,Ann,Lee,Wu", "Lee, Ann"),
        ("First name,Last name,Manager first name,Manager last name\nAnn,Lee,Bo,Wu", "Lee, Ann"),
        ("Vorname,Nachname\nJÃ¼rgen,MÃ¼ller", "Müller, Jürgen"),
    ],
)
def test_further_columns_of_the_name_are_joined_too(text, whole):
    assert names(text, whole_names=True) == [whole]


@pytest.mark.parametrize(
    "text",
    [
        "Name,Surname\nAnn Lee,Lee\nBo Wu,Wu",
        "Name,First name\nAnn Lee,Ann\nBo Wu,Bo",
        "Company name,Surname\nAcme,Lee\nGlobex,Wu",
        "Surname,Manager first name\nLee,Ann\nWu,Bo",
        "Surname,Nombre\nRoux,12\nPetit,7",
        "Surname,First\nLee,1990\nWu,2001",
    ],
)
def test_columns_that_are_not_parts_of_one_name_are_left_apart(text):
    assert names(text, whole_names=True) == names(text)


def test_two_people_in_a_row_are_asked_about():
    text = "Bride first name,Bride surname,Groom first name,Groom surname\nAnn,Lee,Bo,Wu"
    with pytest.raises(ChoiceNeeded):
        names(text, whole_names=True)


def test_a_chosen_column_or_position_is_read_alone():
    source = workbook(people=[("First name", "Last name"), ("Ann", "Lee Wu")])
    assert names(source) == names(source, whole_names=True, text_column=2) == ["Lee Wu"]
    assert names(source, whole_names=True, surname="last") == ["Wu"]


def test_every_batch_is_joined_as_the_first_was(monkeypatch):
    monkeypatch.setattr(files, "BLOCK", 200)
    text = delimited([("Ann", "Lee")] * 50 + [("Bo", "")] * 100, ("First name", "Last name"))
    assert names(text, whole_names=True) == ["Lee, Ann"] * 50 + ["Bo"] * 100


def test_a_labelled_file_is_joined_and_no_part_is_taken_for_its_label():
    text = "Imię,Nazwisko,Skąd\nJan,Nowak,a\nJan,Roth,b\nImię,Nazwisko,Skąd\nEwa,Lis,a"
    data = to_dataset(read_table(pasted(text), header=True), whole_names=True)
    assert data.texts == ["Nowak, Jan", "Roth, Jan", "Lis, Ewa"]
    assert (data.text_column, data.label_column) == ("Nazwisko + Imię", "Skąd")


@seed(0)
@given(
    st.lists(st.tuples(*[st.text("aÑ王' ", max_size=4)] * 3), max_size=6),
    st.permutations(["First name", "Middle name", "Last name"]),
)
def test_no_part_is_lost_and_the_columns_come_back_untouched(rows, order):
    table = pd.DataFrame(
        [("Ann", "", "Lee"), *rows], columns=["First name", "Middle name", "Last name"]
    )[order].assign(id="1")
    ((inputs, texts),) = read_names(table, whole_names=True)
    assert inputs.to_numpy().tolist() == table.to_numpy().tolist()
    for (first, middle, last), text in zip(rows, texts[1:], strict=True):
        assert text.replace(",", "").split() == f"{last} {first} {middle}".split()
        assert ("," in text) == bool(last.strip() and (first + middle).strip())
