import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from checks._core import Benchmark, Item, quote
from checks._measures.item_check import Fault, ItemCheck, named_texts

_LATEX = re.compile(
    r"\\(?:[dt]?frac|sqrt|times|cdot|div|pm|leq?|geq?|neq|sum|int|lim|log|ln|sin|cos|tan|pi|alpha|beta|gamma|theta|lambda|mu|"
    r"sigma|omega|Delta|infty|circ|angle|triangle|left|right|begin|end|text\w*|math\w+|overline|vec|hat|binom|boxed)(?![A-Za-z])"
    r"|\$[^$\s]*[A-Za-z)][\^_][\d{]|\$[^$\s]*[A-Za-z)]\^|\\\([^)]*[=^+]"
)
_ESCAPED = re.compile(r"\\[\\${}]")
_PRICE = re.compile(r"\$ ?\d[\d,.]*(?=[,.;:?)]?(?: [^\W\d]{2}|[가-힣]|\s*$)|[,.;?] )")
_CODE = re.compile(r"```.*?```|`[^`\n]+`|\[asy\].*?\[/asy\]", re.DOTALL)
_PAIRS = (
    (r"\\left(?![A-Za-z])", r"\\right(?![A-Za-z])", "\\left and \\right"),
    (r"\\\(", r"\\\)", "\\( and \\)"),
    (r"\\\[", r"\\\]", "\\[ and \\]"),
    (r"\{", r"\}", "braces"),
)


@dataclass(frozen=True)
class BrokenMarkup(ItemCheck):
    """A formula or a block of code that is never closed.

    ## What it finds
    In a text with LaTeX, dollar signs, braces, `\\left` and `\\right`, or `\\begin` and `\\end` that do not pair up. A
    fence of code that is opened and not closed (warnings).

    ## Why it matters
    A lost brace changes what the formula says, and often shows that more was lost.

    ## Limits
    Dollar signs in a text without LaTeX are taken for prices.

    ## Example
    `What is $\\frac{3}{4 + \\frac{1}{4}$?`

    ## Use instead
    `What is $\\frac{3}{4} + \\frac{1}{4}$?`
    """

    id = "broken-markup"
    family = "text"

    def faults(self, item: Item, benchmark: Benchmark) -> Iterator[Fault]:
        whole = "".join((item.context, item.question, *item.choices, *item.answers))
        if "\\" not in whole and "$" not in whole and "```" not in whole:
            return
        for place, text in named_texts(item):
            if unpaired := _unpaired(text):
                rule, what, start = unpaired
                excerpt = text[max(start, 0) :][:40]
                yield Fault(
                    rule,
                    "warning",
                    f"{place} has unpaired {what}: {quote(excerpt)}.",
                    "Restore what was lost.",
                    excerpt,
                )
                return


def _unpaired(text: str) -> tuple[str, str, int] | None:
    """The rule, what does not pair up, and where the markup begins."""
    # A prompt may end by opening the block that the model is to fill.
    if text.count("```") % 2 and "\n" in text.rpartition("```")[2].strip() and re.search(r"^```", text, re.MULTILINE):
        return "fence", "code fences", text.rindex("```")
    if not (latex := _LATEX.search(prose := _CODE.sub("", text))):
        return None
    bare, start = _ESCAPED.sub(" ", prose), text.find(latex[0])
    if bare.count("$") % 2 and not _PRICE.search(bare):
        return "latex", "dollar signs", text.find("$")
    for opening, closing, what in _PAIRS:
        if len(re.findall(opening, bare)) != len(re.findall(closing, bare)):
            return "latex", what, start
    begun, ended = (Counter(re.findall(rf"\\{word}\s*\{{([^}}]*)\}}", bare)) for word in ("begin", "end"))
    return ("latex", "\\begin and \\end", start) if begun != ended else None
