"""Splits a text into located words, in one spelling each and with balanced brackets."""

import unicodedata
from collections.abc import Iterator

from lark import Lark, Token, UnexpectedCharacters

from stencil_opt.errors import Error, Location, suggestion
from stencil_opt.frontends.exaslang.syntax import MAX_NESTING

_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_LATEX_NAMES = {r"\Omega": "Ω", r"\pi": "π"}
_LATEX_SIGNS = (r"\Delta", r"\cdot", r"\in", r"\partial", r"\times")
_NABLA = "only `∇²` is supported; write ∇·(k∇u) as `∂_{x}(k * ∂_{x} u) + ∂_{y}(k * ∂_{y} u)`"
_ADVICE = {
    "/": "this comment is never closed; end it with `*/`",
    '"': 'this string is never closed; end it with `"` on the same line',
    "'": "this string is never closed; end it with `'` on the same line",
    "#": "unexpected `#`; a comment starts with `//`",
    ";": "unexpected `;`; nothing ends a statement, so leave it out",
    "%": "the remainder `%` is not supported on layer 1; write `a - b * floor(a / b)`",
    "|": "unexpected `|`; write an absolute value as `fabs(a)`",
    "√": "unexpected `√`; write `sqrt(a)`",
    "∇": _NABLA,
    r"\nabla": _NABLA,
}


class Word(Token):
    """A token that knows its file. Its text is the user's, and its `value` our spelling."""

    location: Location

    def error(self, message: str) -> Error:
        return Error(message, self.location)


def split(lexer: Lark, text: str, file: str) -> list[Word]:
    words = list(_words(lexer, text, file))
    _check_brackets(words)
    return words


def _words(lexer: Lark, text: str, file: str) -> Iterator[Word]:
    try:
        for token in lexer.lex(text):
            word = Word.new_borrow_pos(token.type, token.value, token)
            word.location = Location(file, token.line or 1, token.column or 1)
            if word.type == "NAME":
                word.value = _latex_name(word) if word.startswith("\\") else _plain(word)
            elif word.type in ("NUMBER", "SIGN", "SUPERSCRIPT"):
                word.value = _plain(word).replace("−", "-").replace("–", "-")
            yield word
    except UnexpectedCharacters as error:
        message = _ADVICE.get(error.char) or _stray(error.char)
        raise Error(message, Location(file, error.line, error.column)) from None


def _plain(word: Word) -> str:
    """Makes one of the ohm sign and omega, of `𝑥` and `x`, and of the ways to write an accent."""
    return unicodedata.normalize("NFKC", word.value)


def _latex_name(word: Word) -> str:
    if word not in _LATEX_NAMES:
        hint = suggestion(word, [*_LATEX_NAMES, *_LATEX_SIGNS])
        raise word.error(_ADVICE.get(word) or f"unknown LaTeX word `{word}`; {hint}")
    return _LATEX_NAMES[word]


def _stray(character: str) -> str:
    shown = f"`{character}` " if character.isprintable() else ""
    code = f"U+{ord(character):04X} {unicodedata.name(character, '')}".strip()
    return f"unexpected character {shown}({code}); remove it, or move it into a `//` comment"


def _check_brackets(words: list[Word]) -> None:
    """Blames the bracket that was left open, where the parser would blame a later line."""
    opened: list[Word] = []
    for word in words:
        if word in _CLOSERS:
            opened.append(word)
            if len(opened) > MAX_NESTING:
                raise word.error(f"brackets nest more than {MAX_NESTING} deep; use fewer")
        elif word in _CLOSERS.values():
            if not any(_CLOSERS[opener] == word for opener in opened):
                raise word.error(f"this `{word}` closes nothing; remove it, or open its bracket")
            if _CLOSERS[opened[-1]] != word:
                break
            opened.pop()
    if opened:
        raise opened[-1].error(f"this `{opened[-1]}` is never closed; add `{_CLOSERS[opened[-1]]}`")
