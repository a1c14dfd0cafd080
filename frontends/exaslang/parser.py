"""Feeds words to the LALR parser, and says what is wrong when it refuses one."""

import difflib
from functools import cache
from pathlib import Path

from lark import Lark, UnexpectedToken
from lark.parsers.lalr_interactive_parser import InteractiveParser

from stencil_opt.errors import Error
from stencil_opt.frontends.exaslang.syntax import Node
from stencil_opt.frontends.exaslang.trees import TreeBuilder
from stencil_opt.frontends.exaslang.words import Word, split

_DERIVATIVES = {"DERIVATIVE", "LAPLACIAN"}
_OPERANDS = {"NAME", "NUMBER", "LPAR", *_DERIVATIVES}
_AFTER_A_DECLARED_NAME = {"_COLON", "_IN", "_EQUALS", "LBRACE", "AT"}
_OPENING_KEYWORDS = ("Domain", "Field", "Operator", "Equation", "import")
_DESCRIPTIONS = {
    "NAME": "a name",
    "NUMBER": "a number",
    "STRING": "a string in quotes",
    "SIGN": "a sign",
    "_EQUALS": "`=`",
    "_IN": r"`∈` (`\in`)",
    "_PARTIAL": r"`∂` (`\partial`)",
}
# A terminal that shows what the parser waits for, and the others that this phrase covers.
_SUMMARIES = (
    ("LAPLACIAN", "an expression", {*_OPERANDS, "SIGN", "LSQB"}),
    ("TIMES", "an operation such as `+`", {"SIGN", "POWER", "SUPERSCRIPT", "LPAR", "AT", "_APPLY"}),
    ("IMPORT", "a declaration", {"NAME", "DOMAIN", "FIELD", "OPERATOR", "EQUATION", "$END"}),
)


@cache
def _grammar() -> Lark:
    text = Path(__file__).with_name("layer1.lark").read_text("utf-8")
    return Lark(text, parser="lalr", lexer="basic", transformer=TreeBuilder())


def parse(text: str, file: str) -> list[Node]:
    """The statements of one file, with the contents of its blocks in their place."""
    words = split(_grammar(), text, file)
    parser = _grammar().parse_interactive("")
    for index, word in enumerate(words):
        if index and word.type in _OPERANDS:
            _join(parser, words, index)
        _feed(parser, words, index)
    try:
        return parser.feed_eof()  # pyright: ignore[reportReturnType]
    except UnexpectedToken:
        raise words[-1].error(
            f"the file ends after `{words[-1]}`; expected {_expected(parser.accepts())}"
        ) from None


def _feed(parser: InteractiveParser, words: list[Word], index: int) -> None:
    try:
        parser.feed_token(words[index])
    except UnexpectedToken:
        raise _refusal(parser.accepts(), words, index) from None


def _join(parser: InteractiveParser, words: list[Word], index: int) -> None:
    """Decide whether an operand after an operand continues the expression.

    Nothing ends a statement, so the `u` of `Δ u` or `2 u` could open the next one. It does if it
    starts a line or looks declared. This is the only place where line breaks count.
    """
    before, word, *after = words[index - 1 : index + 2]
    may_open_statement = word.type == "NAME" and (
        word.line != before.end_line or any(w.type in _AFTER_A_DECLARED_NAME for w in after)
    )
    if before.type in _DERIVATIVES and "_APPLY" in (accepted := parser.accepts()):
        if not (may_open_statement and "NAME" in accepted):
            parser.feed_token(Word.new_borrow_pos("_APPLY", "", word))
    elif word.type == "NAME" and not may_open_statement:
        # `choices` is quick but offers too much; `accepts` is exact.
        if "TIMES" in parser.choices() and "TIMES" in parser.accepts():
            raise _misspelt_keyword([word]) or _missing_star(before, word)


def _refusal(accepted: set[str], words: list[Word], index: int) -> Error:
    word = words[index]
    line = [earlier for earlier in words[:index] if earlier.line == word.line]
    if line and word.type == "SOLVER":
        return line[-1].error(f"expected `generate` before `solver`, found `{line[-1]}`")
    if line and (typo := _misspelt_keyword([*line, word])):
        return typo
    if line and "TIMES" in accepted and word.type in _OPERANDS:
        return _missing_star(line[-1], word)
    if word.type == "_PARTIAL" and "DERIVATIVE" in accepted:
        return word.error("a derivative names its axes in braces, as in `∂_{x}` or `∂_{xy}`")
    message = f"unexpected `{word}`; expected {_expected(accepted)}"
    continues_a_left_side = word.type in ("_EQUALS", *_DERIVATIVES) and "IMPORT" in accepted
    if continues_a_left_side or (word.type == "TIMES" and len(line) == 1):
        message += " (an equation starts with its name, as in `e: A * u = f`)"
    elif word.isalpha() and word.type not in _OPERANDS | {"_IN"} and "NAME" in accepted:
        message += f" (`{word}` is a keyword and cannot be a name)"
    return word.error(message)


def _missing_star(before: Word, word: Word) -> Error:
    return word.error(f"`{word}` follows `{before}` directly; write `*` between them to multiply")


def _misspelt_keyword(line: list[Word]) -> Error | None:
    """A misspelt keyword reads as a name, so the parser stumbles only some words later."""
    first = line[0]
    close = difflib.get_close_matches(first.title(), _OPENING_KEYWORDS, n=1, cutoff=0.75)
    if close and first.type == "NAME" and all(word.type != "_COLON" for word in line):
        return first.error(f"unknown keyword `{first}`; did you mean `{close[0]}`?")
    return None


def _expected(accepted: set[str]) -> str:
    phrases: list[str] = []
    for terminal, phrase, covered in _SUMMARIES:
        if terminal in accepted:
            phrases.append(phrase)
            accepted = accepted - covered - {terminal}
    phrases += sorted(map(_describe, accepted - {"$END", *_DERIVATIVES}))
    return " or ".join(filter(None, [", ".join(phrases[:-1]), *phrases[-1:]]))


def _describe(terminal: str) -> str:
    return _DESCRIPTIONS.get(terminal) or f"`{_grammar().get_terminal(terminal).pattern.value}`"
