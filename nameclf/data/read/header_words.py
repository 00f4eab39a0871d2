"""The words that people use for columns and splits."""

import re
import unicodedata
from itertools import pairwise

import pandas as pd

from nameclf.text.titles import label_key


def _words(*tiers: str) -> dict[str, int]:
    return {word: rank for rank, tier in enumerate(tiers) for word in _key(tier, " ").split()}


def _key(header: str, space: str = "") -> str:
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", header[:2000].casefold()))
    return space.join(re.findall(r"[^\W\d_]+", plain))


# Each role's words, the most telling first.
_ROLES = {
    "text": _words(
        "text",
        "surname surnames lastname lastnames familyname lname nachname familienname apellido "
        "apellidos cognome sobrenome apelido achternaam nazwisko nomdefamille efternamn sukunimi "
        "efternavn etternavn eftirnafn perekonnanimi uzvārds pavardė příjmení priezvisko priimek "
        "prezime vezetéknév numedefamilie cognom cognoms mbiemri soyad soyadı soyisim фамилия "
        "прізвище презиме επώνυμο επίθετο שםמשפחה اسمالعائلة اللقب نامخانوادگی उपनाम นามสกุล "
        "姓 姓氏 名字 苗字 성 성씨",
        "name names fullname nom nombre nome naam namn navn texts texte texto sentence sentences "
        "review document message tweet content body comment 姓名 氏名 名前 이름",
        "title headline description word",
        "firstname givenname forename middlename fname vorname prénom",
    ),
    "label": _words(
        "label",
        "labels class category target nationality nationalities origin language ethnicity "
        "sentiment topic nationalität nationalité nacionalidad nacionalidade nazionalità "
        "nationaliteit narodowość национальность herkunft origine origen sprache langue idioma "
        "kategorie catégorie categoría klasse classe clase country citizenship "
        "ancestry heritage descent origem proveniência provenienza herkomst afkomst ursprung "
        "oprindelse opprinnelse nationalitet nasjonalitet alkuperä kansalaisuus päritolu rahvus "
        "tautība tautybė pochodzenie původ národnost narodnosť podrijetlo poreklo származás "
        "nemzetiség naționalitate köken uyruk milliyet происхождение походження національність "
        "εθνικότητα καταγωγή מוצא الجنسية ملیت สัญชาติ kewarganegaraan quốctịch lingua taal språk "
        "sprog kieli język jazyk land pays país paese kraj ülke страна язык 国籍 国家 标签 국적",
        "gender sex geschlecht genre lang nation region group type tag",
    ),
    "split": _words("split", "set subset partition fold dataset usage"),
    "other": _words("id index idx key number count weight frequency freq rank year date notes"),
}

SURNAME, NAME, GIVEN_NAME = 1, 2, 4  # ranks among the words for a text
PARTIAL = 10  # added to the rank of a word that is only part of a header

# For a name in several columns. 名字 is a surname in Japanese and a given name in Chinese.
_EITHER = _words(
    "name names nom noms nombre nombres nome nomes naam namn navn nume emri 名字 名前 이름 الاسم نام"
)
NAME_PARTS = {
    "particle": set(_words("tussenvoegsel tussenvoegsels voorvoegsel")),
    "middle": set(
        _words(
            "middlename middlenames middleinitial mname othernames patronymic segundonombre "
            "zweitervorname deuxièmeprénom nomedomeio secondonome drugieimię отчество побатькові"
        )
    ),
    "family": {word for word, rank in _ROLES["text"].items() if rank == SURNAME} - set(_EITHER)
    | set(_words("familynames familiename zuname sobrenomes apelidos họ")),
    "given": set(
        _words(
            "firstname firstnames givenname givennames forename forenames christianname fname "
            "vorname vornamen prénom prénoms nombredepila primeironome nomepróprio prenome "
            "voornaam voornamen förnamn fornavn etunimi eesnimi vārds vardas imię imiona jméno "
            "křestníjméno meno ime keresztnév utónév prenume ad adı isim имя імя име όνομα שםפרטי "
            "الاسمالأول ชื่อ tên 名"
        )
    ),
    "either": set(_EITHER),
}

SPLIT_NAMES = {
    **dict.fromkeys(["train", "training"], "train"),
    **dict.fromkeys(["val", "valid", "validation", "validate", "dev", "development"], "val"),
    **dict.fromkeys(["test", "testing"], "test"),
}


def exact_role(cell: str) -> str | None:
    """The role of a cell that is nothing but a usual header."""
    key = _key(cell) if len(cell) < 40 and not re.search(r"\d", cell) else ""
    return next((role for role, words in _ROLES.items() if key in words), None)


def header_words(header: str) -> list[str]:
    return _key(re.sub("(?<=[a-z])(?=[A-Z])", " ", header), " ").split()


def role(header: str) -> tuple[str | None, int]:
    """What a header suggests, and how strongly: a lower rank is more telling."""
    if found := exact_role(header):
        return found, _ROLES[found][_key(header)]
    words = header_words(header)
    # Two words may be one, as in "last name", and "name" may go without saying, as in "Last".
    joined = [first + second for first, second in pairwise(words)]
    joined += [word.removesuffix("s") for word in joined]
    if len(words) == 1 and len(words[0]) > 3:
        joined = [words[0] + "name", words[0].removesuffix("s")]
    for found in ("other", "label", "text", "split"):  # "country name" is a label
        for some in (joined, words):
            if ranks := [_ROLES[found][word] for word in some if word in _ROLES[found]]:
                return found, PARTIAL + min(ranks)
    return None, 0


def is_plain_header(row: list[str]) -> bool:
    """One usual header might be a surname, such as Name or Label; two are not."""
    return len({_key(cell) for cell in row if exact_role(cell)}) > 1


def as_splits(values: pd.Series) -> pd.Series:
    """Each value as "train", "val" or "test", or missing."""
    codes, distinct = pd.factorize(values)
    splits = pd.array([SPLIT_NAMES.get(label_key(value).rstrip(".")) for value in distinct], "str")
    return pd.Series(splits.take(codes), index=values.index)
