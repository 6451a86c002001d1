"""YAML 1.2 as a tree that keeps each value's source text and place. No tag is ever acted on.

A scalar stays text until its reader asks for more, so the revision `695e0514` never becomes infinity.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, events
from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.reader import ReaderError

from harness.errors import InputError, Problem
from harness.files import MEGABYTE, read_data, too_deep

DEPTH_LIMIT = 50
# Aliases may add a megabyte, or ten times the file's own length. A value counts as its text plus VALUE_SIZE.
ALIAS_ALLOWANCE = MEGABYTE
ALIAS_FACTOR = 10
VALUE_SIZE = 16

CUT = "is cut short at ` #`, where YAML starts a comment", "quote the text, or put a space after the #"
STANDARD_TAG = "tag:yaml.org,2002:"
_WORDS = {
    **dict.fromkeys(("", "~", "null", "Null", "NULL")),
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
}
_INTEGER = re.compile(r"[-+]?[0-9]{1,300}|(?P<based>0o[0-7]{1,300}|0x[0-9a-fA-F]{1,200})")
_DECIMAL = re.compile(r"[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?")
_NO_BREAK_SPACE = re.compile(r"(^ *|^ *-|^[\w .-]*:)\xa0", re.MULTILINE)
_CUTTING_COMMENT = re.compile(r" #[^\s#]")
_NON_FINITE = re.compile(r"[-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN)")


@dataclass(frozen=True, slots=True)
class Node:
    content: "str | list[Node] | dict[str, Node]"  # a scalar's text; a mapping's keys are text too
    line: int  # from 1; for a value in a mapping, that of its key
    column: int
    quoted: bool = False  # so text, whatever it looks like
    tag: str | None = None
    cut: bool = False  # by a comment that looks like more of the text, as in `We are #1`

    @property
    def value(self) -> Any:
        """Plain data, typed as YAML 1.2's core schema types it."""
        text = self.content
        if isinstance(text, dict):
            return {key: node.value for key, node in text.items()}
        if isinstance(text, list):
            return [node.value for node in text]
        if self.quoted:
            return text
        if integer := _INTEGER.fullmatch(text):
            return int(text, 0 if integer["based"] else 10)
        if _DECIMAL.fullmatch(text):
            return float(text)
        return float(text.replace(".", "")) if _NON_FINITE.fullmatch(text) else _WORDS.get(text, text)

    @property
    def is_null(self) -> bool:
        return isinstance(self.content, str) and self.value is None


@dataclass(frozen=True)
class Parsed:
    documents: list[Node]
    duplicates: list[Problem]  # of two equal keys, the first is kept


def read_yaml(path: Path, limit: int) -> Node:
    """The file's one document. Use `parse_yaml` to allow several, or duplicate keys."""
    parsed = parse_yaml(read_data(path, limit), str(path))
    if parsed.duplicates:
        raise InputError(*parsed.duplicates)
    return only_document(parsed, str(path))


def only_document(parsed: Parsed, name: str) -> Node:
    first, *others = [node for node in parsed.documents if not node.is_null] or [Node("", 1, 1)]
    if others:
        place = f"{name}:{others[0].line}:{others[0].column}"
        raise InputError(Problem(place, "a second YAML document starts here", "remove the `---` above it"))
    return first


def parse_yaml(text: str, name: str) -> Parsed:
    builder = _Builder(name, text, _events(text, name), max(ALIAS_ALLOWANCE, ALIAS_FACTOR * len(text)))
    starts = (event for event in builder.stream if isinstance(event, events.NodeEvent))
    return Parsed([builder.node(event, 1) for event in starts], builder.duplicates)


def _events(text: str, name: str) -> Iterator[Any]:
    line = 1
    try:
        for event in YAML(typ="safe", pure=True).parse(text):
            line = event.end_mark.line + 1
            if isinstance(event, events.ScalarEvent) and event.style == '"':
                # JSON writes a character beyond U+FFFF as two escapes.
                event.value = event.value.encode("utf-16", "surrogatepass").decode("utf-16")
            yield event
    except MarkedYAMLError as error:
        raise InputError(_syntax_problem(error, text, name)) from error
    except ReaderError as error:
        line = text.count("\n", 0, error.position) + 1
        message = f"YAML does not allow the character U+{error.character:04X}"
        raise InputError(Problem(f"{name}:{line}", message, "delete it")) from error
    except (YAMLError, ValueError, OverflowError, AssertionError) as error:
        advice = "check the backslash escapes and any %YAML line here"
        raise InputError(Problem(f"{name}:{line}", f"this is not valid YAML: {error}", advice)) from error


def _syntax_problem(error: MarkedYAMLError, text: str, name: str) -> Problem:
    mark = error.problem_mark or error.context_mark
    message = f"this is not valid YAML: {error.problem}"
    if error.context and error.context_mark and error.context_mark.line != mark.line:
        message += f" ({error.context} that starts on line {error.context_mark.line + 1})"
    advice = "check the indentation and brackets; quote text that starts with { or [, or holds `: ` or ` #`"
    if text[mark.index : mark.index + 1] == "\t":
        message, advice = "YAML does not allow a tab here", "use spaces"
    elif odd := _NO_BREAK_SPACE.search(text):
        line = text.count("\n", 0, odd.start()) + 1
        advice = f"line {line} has a no-break space where YAML needs a plain one: replace it"
    elif "double-quoted" in (error.context or ""):
        advice = "put text that holds backslashes in single quotes"
    return Problem("{}:{}:{}".format(name, *_position(mark)), message, advice)


def _position(mark: Any) -> tuple[int, int]:
    return mark.line + 1, mark.column + 1


@dataclass
class _Builder:
    """Events to nodes. An alias shares its anchor's node, so size is counted without expanding anything."""

    name: str
    text: str
    stream: Iterator[Any]
    allowance: int
    duplicates: list[Problem] = field(default_factory=list)
    anchors: dict[str, tuple[Node, int, int]] = field(default_factory=dict)  # node, size, height
    size: int = 0
    deepest: int = 0

    def node(self, event: Any, depth: int) -> Node:
        line, column = _position(event.start_mark)
        if isinstance(event, events.AliasEvent):
            return replace(self._alias(event, depth), line=line, column=column)
        size_before, deepest_before, self.deepest = self.size, self.deepest, 0
        self._grow(event, VALUE_SIZE + len(getattr(event, "value", "")), depth)
        if isinstance(event, events.ScalarEvent):
            quoted = event.tag in ("!", STANDARD_TAG + "str") or bool(event.style and not event.tag)
            cut = not event.style and bool(_CUTTING_COMMENT.match(self.text, event.end_mark.index))
            node = Node(event.value, line, column, quoted, event.tag, cut)
        else:
            items = list(self._children(depth))
            content = items if isinstance(event, events.SequenceStartEvent) else self._mapping(items)
            node = Node(content, line, column, tag=event.tag)
        if event.anchor:
            self.anchors[event.anchor] = (node, self.size - size_before, self.deepest - depth)
        self.deepest = max(self.deepest, deepest_before)
        return node

    def _children(self, depth: int) -> Iterator[Node]:
        while not isinstance(event := next(self.stream), events.CollectionEndEvent):
            yield self.node(event, depth + 1)

    def _mapping(self, items: list[Node]) -> dict[str, Node]:
        own: dict[str, Node] = {}
        merged: dict[str, Node] = {}
        for key, value in zip(items[::2], items[1::2], strict=True):
            place = f"{self.name}:{key.line}:{key.column}"
            if not isinstance(key.content, str):
                advice = "quote text that starts with { or ["
                raise InputError(Problem(place, "a list or a mapping cannot be a key", advice))
            if key.content == "<<" and not key.quoted:
                for source in value.content if isinstance(value.content, list) else [value]:
                    if not isinstance(source.content, dict):
                        raise InputError(Problem(place, "`<<` merges mappings only", "write `<<: *anchor`"))
                    merged |= {name: node for name, node in source.content.items() if name not in merged}
            elif key.content in own:
                message = f"duplicate key {key.content!r}, first given on line {own[key.content].line}"
                self.duplicates.append(Problem(place, message, "rename or remove one of them"))
            else:
                own[key.content] = Node(
                    value.content, key.line, key.column, value.quoted, value.tag, value.cut
                )
        return merged | own

    def _alias(self, event: Any, depth: int) -> Node:
        if event.anchor not in self.anchors:
            message = f"no finished anchor &{event.anchor} comes before this alias"
            advice = "define the anchor first, or quote text that starts with *"
            raise InputError(Problem(self._place(event), message, advice))
        node, size, height = self.anchors[event.anchor]
        self.allowance -= size
        if self.allowance < 0:
            message = f"aliases expand past the limit of 1 MB or {ALIAS_FACTOR} times the file's size"
            raise InputError(Problem(self._place(event), message, "use fewer aliases inside aliases"))
        self._grow(event, size, depth + height)
        return node

    def _grow(self, event: Any, size: int, depth: int) -> None:
        self.size += size
        self.deepest = max(self.deepest, depth)
        if depth > DEPTH_LIMIT:
            raise too_deep(self._place(event), DEPTH_LIMIT)

    def _place(self, event: Any) -> str:
        return "{}:{}:{}".format(self.name, *_position(event.start_mark))
