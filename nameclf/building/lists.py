"""Lists of names by origin: the project's own, and those of Faker and Mimesis.

A package's list is used only if it holds that origin's names. Left out are given names listed as
surnames (Faker en_PK, ta_IN), invented ones (bg_BG, uz_UZ), and those that mix origins throughout (Faker en,
en_US, de_LU, he_IL; Mimesis en, et, pt-br, de-at, de-ch).
"""

import json
from importlib import import_module
from importlib.resources import files

from faker import Generator

from nameclf.home import ASSETS
from nameclf.text.words import GIVEN, SURNAME

FOLDERS = {SURNAME: ASSETS / "surnames", GIVEN: ASSETS / "given"}

# A locale, with the attribute after a dot where its surnames are not in `last_names`.
FAKER = {
    "Akan": "tw_GH",
    "Arabic": "ar_DZ fr_DZ",
    "Armenian": "hy_AM",
    "Azerbaijani": "az_AZ",
    "Chinese": "zh_CN zh_TW zh_CN.last_romanized_names zh_TW.last_romanized_names",
    "Croatian": "hr_HR",
    "Czech": "cs_CZ",
    "Danish": "da_DK",
    "Dutch": "nl_NL nl_BE",
    "English": "en_GB en_NZ",
    "Estonian": "et_EE.last_names_est",
    "Finnish": "fi_FI",
    "French": "fr_FR fr_CA",
    "Georgian": "ka_GE",
    "German": "de_DE de_AT de_CH",
    "Greek": "el_GR",
    "Hungarian": "hu_HU",
    "Igbo": "ig_NG",
    "Indian": "en_IN hi_IN mr_IN gu_IN or_IN",
    "Indonesian": "id_ID",
    "Irish": "en_IE ga_IE",
    "Italian": "it_IT",
    "Kenyan": "en_KE",
    "Latvian": "lv_LV",
    "Lithuanian": "lt_LT",
    "Nepali": "ne_NP",
    "Norwegian": "no_NO",
    "Persian": "fa_IR",
    "Polish": "pl_PL.male_last_names pl_PL.unisex_last_names",
    "Portuguese": "pt_PT pt_BR",
    "Romanian": "ro_RO",
    "Russian": "ru_RU",
    "Sinhalese": "si_LK",
    "Slovak": "sk_SK",
    "Slovene": "sl_SI",
    "Spanish": "es_ES es_MX es_CL es_CO",
    "Swedish": "sv_SE",
    "Thai": "en_TH th_TH",
    "Turkish": "tr_TR",
    "Ukrainian": "uk_UA",
    "Yoruba": "yo_NG",
    "Zulu": "zu_ZA",
}
MIMESIS = {
    "Arabic": "ar-eg ar-jo ar-ma ar-sa ar-sy ar-tn",
    "Azerbaijani": "az",
    "Chinese": "zh",
    "Croatian": "hr",
    "Czech": "cs",
    "Danish": "da",
    "Dutch": "nl",
    "Finnish": "fi",
    "French": "fr",
    "German": "de",
    "Greek": "el",
    "Hungarian": "hu",
    "Icelandic": "is",
    "Italian": "it",
    "Japanese": "ja",
    "Kazakh": "kk",
    "Korean": "ko",
    "Norwegian": "no",
    "Persian": "fa",
    "Polish": "pl",
    "Portuguese": "pt",
    "Russian": "ru",
    "Swedish": "sv",
    "Turkish": "tr",
    "Ukrainian": "uk",
}


def own_names(origin: str, role: int) -> list[list[str]]:
    """Each name's spellings, commonest name first."""
    lines = (FOLDERS[role] / f"{origin}.txt").read_text(encoding="utf-8").splitlines()
    return [line.split("|") for line in lines if line and not line.startswith("#")]


def package_names(origin: str, role: int) -> dict[str, str]:
    """Each name, and the package that it came from."""
    names: dict[str, str] = {}
    for locale in MIMESIS.get(origin, "").split():
        person = json.loads((files("mimesis") / "datasets" / locale / "person.json").read_bytes())
        listed = person["surnames" if role == SURNAME else "names"]
        by_gender = listed.values() if isinstance(listed, dict) else [listed]
        names |= {name.strip(): "Mimesis" for group in by_gender for name in group}
    for source in FAKER.get(origin, "").split():
        locale, _, attribute = source.partition(".")
        attribute = attribute or "last_names"
        if role == GIVEN:
            attribute = attribute.removeprefix("male_").removeprefix("unisex_")
            attribute = attribute.replace("last", "first")
        provider = import_module(f"faker.providers.person.{locale}").Provider(Generator())
        names |= {name.strip(): "Faker" for name in getattr(provider, attribute)}
    return {name: package for name, package in sorted(names.items()) if name}
