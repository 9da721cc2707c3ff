"""Claims against quotes that give several figures of one kind. The cases are model-labelled."""

import pytest

from vault_kit.review.fairness import unfair
from vault_kit.review.quotes import Quotable

# For each quote, its fair claims and its false ones.
CASES = {
    "the iPhone 16e weighs 167g; the 16 Pro 199g": (
        [
            "It weighs 167g, against 199g for the 16 Pro",
            "It weighs 167g, while the 16 Pro weighs 199g.",
            "The iPhone 16 Pro weighs 199g.",
            "It weighs 199g.",
            "Of the two phones, it weighs 167g, while the 16 Pro weighs 199g.",
            "At 167g it is lighter than the 16 Pro.",
            "The 16 Pro weighs 199g and the 16e 167g.",
            "The 16e and the 16 Pro weigh 167g and 199g.",
            "Weight | 167g | 199g",
        ],
        [
            "the 16e weighs 199g",
            "The iPhone 16 Pro weighs 167g.",
            "It weighs 199g, against 167g for the 16 Pro",
            "The 16e weighs 199g and the 16 Pro 167g.",
            "The weight of the 16e is 199g.",
            "It weighs 167g, against 189g for the 16 Pro",
        ],
    ),
    "The Heron is 146.7 mm long, compared with 149.6 mm for the Egret.": (
        [
            "Length | 146.7 mm | 149.6 mm",
            "Length: 146.7 mm, 149.6 mm",
            "The Egret is 149.6 mm long.",
            "It is 146.7 mm long (Egret: 149.6 mm).",
        ],
        ["The Heron is 149.6 mm long.", "The Egret is 146.7 mm long.", "Length | 146.7 mm | 159.6 mm"],
    ),
    "Length: 146.7mm (16e), 149.6mm (16 Pro)": (
        ["The 16e is 146.7mm long.", "Length: 146.7mm | Length: 149.6mm"],
        ["The 16e is 149.6mm long."],
    ),
    "The iPhone 16e is 146.7mm long; the 16 Pro 149.6mm.": (
        ["16 Pro | 149.6mm | 16e | 146.7mm", "Length: 146.7mm | Length: 149.6mm"],
        ["The 16 Pro is 146.7mm long."],
    ),
    "The Heron costs $5, says Ann. The Egret costs $7.": (["Ann puts the price at $5."], []),
    "| 12 kg | Kestrel |\n| 15 kg | Osprey |\n| 18 kg | Kite |": (["The Osprey weighs 15 kg."], []),
    "Adults pay £12 and children £6.": (
        ["Children pay £6.", "Entry is £12, or £6 for children.", "A ticket costs £12 for adults."],
        ["Adults pay £6.", "Children pay £12.", "Adults pay £6 and children £12."],
    ),
    "In Oslo, the rent is €900; in Bergen, €700.": (
        ["The rent is €700 in Bergen and €900 in Oslo.", "Bergen is cheaper than Oslo, at €700."],
        ["The rent is €900 in Bergen.", "Oslo's rent is €700, versus €900 in Bergen."],
    ),
    "Orion scored 71.3 on the benchmark, ahead of Vega's 68.9.": (
        ["It beat Vega with 71.3.", "Vega scored 68.9 on the benchmark.", "It scored 71.3 to Vega's 68.9."],
        ["Vega scored 71.3.", "Orion scored 68.9 on the benchmark."],
    ),
    "Acme earned $3 million, up from $2 million.": (
        ["Acme earned $2 million before.", "Acme's earnings rose from $2 million to $3 million."],
        ["Acme earned $4 million."],
    ),
    "The Pixel 8 lasts 24 hours. The Pixel 9 lasts 30 hours.": (
        ["The Pixel 9 lasts 30 hours, against 24 hours for the Pixel 8.", "It lasts 30 hours."],
        ["The Pixel 8 lasts 30 hours."],
    ),
    "The north wing has three lifts, whereas the south wing has five.": (
        ["The south wing has five lifts.", "It has three lifts, against five in the south wing."],
        ["The north wing has five lifts.", "The north wing has four lifts."],
    ),
    "The tower has three lifts and 40 flats, and opened at nine.": (
        ["The tower opened at nine and has three lifts.", "The tower has three lifts, and opened at nine."],
        ["The tower has nine lifts."],
    ),
    "| Kestrel | 12 kg |\n| Osprey | 15 kg |": (
        ["The Kestrel weighs 12 kg, and the Osprey 15 kg."],
        ["The Kestrel weighs 15 kg."],
    ),
}


@pytest.mark.parametrize(
    ("quote", "claim", "is_fair"),
    [(quote, claim, claim in fair) for quote, (fair, false) in CASES.items() for claim in (*fair, *false)],
)
def test_each_figure_stays_with_its_owner(quote, claim, is_fair):
    assert (not unfair(claim, [quote], Quotable(quote))) == is_fair
