"""python -m verify.kernel CERTIFICATE...: print what each certificate shows. Exit with 1 if one is rejected."""

import json
import sys
from pathlib import Path

from verify.errors import Rejected
from verify.kernel.certificates import Judgement, check
from verify.kernel.printing import definitions, name_clash
from verify.kernel.terms import require


def described(judgement: Judgement) -> str:
    statement, witness = judgement.statement, judgement.witness
    terms = [statement, *(witness or {}), *(witness or {}).values()]
    require(name_clash(*terms) is None, "one name stands for two things")
    lines = ["true for all values" if witness is None else "false", f"statement: {statement}"]
    lines += sorted(f"variable {x}: {x.data[1]}" for x in {x for term in terms for x in term.variables})
    lines += [f"definition: {named(*named.parameters)} = {named.body}" for named in definitions(*terms)]
    lines += [f"fails at: {x} = {value}" for x, value in (witness or {}).items()]
    return "\n  ".join(lines)


def main(paths: list[str]) -> int:
    if not paths:
        print(__doc__, file=sys.stderr)
        return 2
    status = 0
    for path in paths:
        try:
            print(f"{path}: {described(check(json.loads(Path(path).read_bytes())))}")
        except (Rejected, OSError, ValueError, RecursionError) as error:
            print(f"{path}: rejected: {str(error)!a}", file=sys.stderr)
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
