"""Recognises functions that may give a later test what they worked out for an earlier one."""

from __future__ import annotations

import re
from io import FileIO
from opcode import opmap
from types import CodeType
from typing import Any

_WORD = r"(?:[cC]ache|[mM]emo|lazy|once|reify)"
_DECORATED = re.compile(rf"@[\w.]*{_WORD}.*?\bdef (\w+)", re.DOTALL)
_WRAPPED = re.compile(r"(?:cache|memo\w*|cached_property)(?:\([^()]*\))?\((?:\w+\.)?(\w+)\)")
_NAMED = re.compile(r"cache|memo|lazy|singleton|_instance| instance")
_SUSPENDS = 0x20 | 0x200  # CO_GENERATOR and CO_ASYNC_GENERATOR

_STORE_GLOBAL, _STORE_DEREF, _STORE_ATTR, _STORE_ITEM = (
    opmap[name] for name in ("STORE_GLOBAL", "STORE_DEREF", "STORE_ATTR", "STORE_SUBSCR")
)
_IF_ATTR_IS_NONE = bytes((opmap["LOAD_ATTR"], opmap.get("POP_JUMP_IF_NOT_NONE", 0)))
_IF_ATTR_IS_SET = bytes((opmap["LOAD_ATTR"], opmap.get("POP_JUMP_IF_NONE", 0)))


def decorated_in(path: str) -> set[str]:
    """The names of a file's functions that are wrapped in a cache, such as lru_cache."""
    try:
        with FileIO(path) as file:
            text = file.readall().decode("latin-1")
    except OSError:
        return set()
    wrapped = _WRAPPED.findall(text) if "cache" in text or "memo" in text else []
    return {*_DECORATED.findall(text), *wrapped}


def may_keep_results(code: CodeType, namespace: dict[str, Any]) -> bool:
    """Whether a function stores something where it outlasts the call. A wrong yes only outdates more tests."""
    if code.co_flags & _SUSPENDS or code.co_name.startswith("test"):
        return False
    operations, names = code.co_code[::2], code.co_names
    if _STORE_GLOBAL in operations or (_STORE_DEREF in operations and code.co_freevars and not code.co_cellvars):
        return True
    sets_attribute = _STORE_ATTR in operations or "setattr" in names
    sets_item = _STORE_ITEM in operations or "setdefault" in names
    if sets_attribute and code.co_name != "__init__":
        operations = operations.replace(b"\0", b"")  # the gaps that the interpreter leaves for itself
        fills_in = _IF_ATTR_IS_NONE in operations or _IF_ATTR_IS_SET in operations or "hasattr" in names
        if fills_in or code.co_varnames[:1] == ("cls",) or "AttributeError" in names:
            return True
    if (sets_item or "append" in names or "update" in names) and any(
        issubclass(type(namespace.get(name)), (dict, list)) for name in names
    ):
        return True
    if sets_item and code.co_freevars:
        return True
    words = (code.co_name, *names, *code.co_freevars, *code.co_varnames)
    return (sets_attribute or sets_item) and bool(_NAMED.search(" ".join(words).lower()))
