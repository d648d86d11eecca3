"""Naming the language of a text, from its script and its commonest words."""

import re
from collections import Counter
from collections.abc import Iterable

UNKNOWN = "und"

_ALIASES = {
    "en": "eng english", "ko": "kor korean kr 한국어", "ru": "rus russian русский", "de": "deu ger german",
    "fr": "fra fre french", "es": "spa spanish", "it": "ita italian", "pt": "por portuguese", "nl": "nld dutch",
    "zh": "zho chinese", "ja": "jpn japanese", "ar": "ara arabic", "hi": "hin hindi", "uk": "ukr ukrainian",
    "tr": "tur turkish", "vi": "vie vietnamese", "id": "ind indonesian", "th": "tha thai", "pl": "pol polish",
    "sw": "swa swahili", "bn": "ben bengali", "el": "ell greek", "he": "heb hebrew", "fa": "fas persian",
    "sv": "swe swedish", "cs": "ces czech", "ro": "ron romanian", "bg": "bul bulgarian", "kk": "kaz kazakh",
    "fi": "finnish", "hu": "hun hungarian", "da": "danish", "ta": "tamil", "te": "telugu", "ur": "urd urdu",
    "et": "estonian", "sr": "srp serbian", "ms": "msa malay", "eu": "eus basque", "yo": "yor yoruba",
}  # fmt: skip
_CODES = {name: code for code, names in _ALIASES.items() for name in (code, *names.split())}

SCRIPTS = {
    "latin": re.compile("[A-Za-zÀ-ɏ]"),
    "hangul": re.compile("[가-힣ㄱ-ㅣ\u1100-\u11ff]"),
    "cyrillic": re.compile("[Ѐ-ӿ]"),
    "kana": re.compile("[ぁ-ヿ]"),
    "han": re.compile("[一-鿿]"),
    "arabic": re.compile("[\u0600-\u06ff]"),
    "devanagari": re.compile("[\u0900-\u097f]"),
    "thai": re.compile("[\u0e00-\u0e7f]"),
}
_SCRIPT_OF = {"ko": "hangul", "ru": "cyrillic", "uk": "cyrillic", "bg": "cyrillic", "kk": "cyrillic", "ja": "kana"}
_SCRIPT_OF |= {"zh": "han", "ar": "arabic", "fa": "arabic", "ur": "arabic", "hi": "devanagari", "th": "thai"}
_COMMON = {
    "en": "the of and to is are which what who how many that with for this does has was you when not it from by",
    "de": "der die das und ist nicht ein eine welche welcher wie mit von zu den für auf wird man womit",
    "fr": "le les des est une et du quel quelle qui dans pour pas sur au ce",
    "es": "el los las es una y del qué cuál por para con se cómo",
    "it": "il gli di che è della quale per non sono cosa",
    "pt": "os uma é não qual da dos em com são",
    "nl": "het een van en niet welke wat zijn voor",
}
_COMMON_WORDS = {code: frozenset(words.split()) for code, words in _COMMON.items()}


def language_code(name: str) -> str | None:
    """`ru` for `RU`, `rus`, `Russian` and `ru-RU`; None for a word that names no known language."""
    name = name.strip().casefold()
    tagged = re.fullmatch(r"([a-z]{2,3})[-_](?:[a-z]{2}|latn|cyrl|hang|kore|hans|hant|arab|deva|jpan)", name)
    return _CODES.get(tagged[1] if tagged else name)


def base_language(language: str | None) -> str:
    """The key of a declared language's word lists."""
    return (language_code(language) or language) if language else UNKNOWN


def script_of(language: str | None) -> str | None:
    """The script that a language is written in, where that is not Latin."""
    return _SCRIPT_OF.get(base_language(language))


def detect(samples: Iterable[str]) -> str:
    text = " ".join(samples)
    letters = Counter({script: len(pattern.findall(text)) for script, pattern in SCRIPTS.items()})
    # Formulas, names and options are often in Latin letters, so another script needs only a fair share.
    total = sum(letters.values())
    if letters["hangul"] > 0.1 * total:
        return "ko"
    if letters["cyrillic"] > 0.25 * total:
        foreign = len(re.findall("[іїєґђјљњћџўәғқңөұүһ]", text)) > 0.005 * letters["cyrillic"]
        return UNKNOWN if foreign or text.count("ъ") > 3 + 0.005 * letters["cyrillic"] else "ru"
    for script, code in (("kana", "ja"), ("han", "zh"), ("thai", "th")):
        if letters[script] > 0.1 * total:
            return code
    words = Counter(re.findall(r"[^\W\d_]+", text.casefold()))
    hits = {code: sum(words[word] for word in common) for code, common in _COMMON_WORDS.items()}
    best = max(hits, key=lambda code: hits[code])
    return best if hits[best] > 0.06 * words.total() else UNKNOWN
