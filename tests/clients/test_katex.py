"""KaTeX, a real parser of TeX, accepts each equation that docmoat writes, and finds no command of the document's."""

import html
import json
import os
import random
import subprocess

import pytest

REFUSED = """
const katex = require("katex");
const strict = code => ["unknownSymbol", "unicodeTextInMathMode"].includes(code) ? "ignore" : "error";
const trust = ({command}) => { throw new Error(`${command} needs trust`); };
console.warn = () => {};
const refusal = latex => {
    try { katex.renderToString(latex, {strict, trust}); return []; }
    catch (error) { return [`${latex}: ${error.message}`]; }
};
console.log(JSON.stringify(JSON.parse(require("fs").readFileSync(0, "utf8")).flatMap(refusal)));
"""
HOSTILE = [r"\href{a}{b}", r"\def\a{\a}\a", r"\input", "^^5c", "\\\\", *"\\{}$%#&^_~'`[]()<>|\"@ ", "sin", "a b", "12"]
SIGNS = [
    chr(code) for start, end in [(0x21, 0x500), (0x2000, 0x2C00), (0x1D400, 0x1D800)] for code in range(start, end)
]
ELEMENTS = {
    **dict.fromkeys(["msqrt", "menclose", "mstyle mathvariant=bold", "mtd", "menclose notation=updiagonalstrike"], 1),
    **dict.fromkeys(["mfrac", "mfrac linethickness=0", "mroot", "msub", "msup", "munder", "mover", "mtable"], 2),
    **dict.fromkeys(["mrow", "msubsup", "munderover", "mfenced", "mtr", "mmultiscripts"], 3),
}


@pytest.fixture
def refused(root):
    def check(equations):
        settings = os.environ | {"NODE_PATH": str(root / "target/node/node_modules")}
        return json.loads(
            subprocess.check_output(["node", "-e", REFUSED], input=json.dumps(equations).encode(), env=settings)
        )

    return check


def latex_of(docmoat, equations):
    page = "<!doctype html>" + "".join(f"<p><math>{equation}</math>" for equation in equations)
    reading = json.loads(subprocess.check_output([docmoat, "read", "-", "--format", "json"], input=page.encode()))
    found = [block["latex"] for block in reading["sections"][0]["blocks"] if "latex" in block]
    assert len(found) > 0.9 * len(equations)
    return found


def tree(dice, depth):
    if depth == 0 or dice.random() < 0.25:
        text = "".join(dice.choice(dice.choice([HOSTILE, HOSTILE, SIGNS])) for _ in range(dice.choice([1, 1, 3])))
        name = dice.choice(["mi", "mo", "mn", "mtext"])
        return f"<{name}>{html.escape(text)}</{name}>"
    start, count = dice.choice(list(ELEMENTS.items()))
    if start == "mfenced":
        start += "".join(f' {end}="{html.escape(dice.choice(HOSTILE))}"' for end in ["open", "close", "separators"])
    return f"<{start}>{''.join(tree(dice, depth - 1) for _ in range(count))}</{start.split()[0]}>"


def test_katex_refuses_what_is_broken_or_unsafe(refused):
    assert len(refused(["x", "{", r"\href{http://a.example}{b}", "a^b^c"])) == 3


def test_every_sign_is_accepted(docmoat, refused):
    equations = [f"<{name}>{html.escape(sign)}</{name}>" for sign in SIGNS for name in ["mo", "mtext"]]
    assert refused(latex_of(docmoat, equations)) == []


def test_any_tree_is_accepted(docmoat, refused):
    dice = random.Random(1)
    assert refused(latex_of(docmoat, [tree(dice, 3) for _ in range(4000)])) == []
