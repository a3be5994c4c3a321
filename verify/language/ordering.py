"""An order of terms that is the same in every process. A term's own hash is its address, which is not."""

import zlib
from weakref import WeakKeyDictionary

from verify.kernel.terms import Term

_keys: WeakKeyDictionary[Term, int] = WeakKeyDictionary()


def stable_key(term: Term) -> int:
    """A hash of the term's form, to sort by."""
    if (key := _keys.get(term)) is None:
        label = f"{term.op} {term.data.name if term.op == 'defined' else term.data}"
        key = _keys[term] = hash((zlib.crc32(label.encode(errors="replace")), *map(stable_key, term.args)))
    return key
