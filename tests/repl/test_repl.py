import os
import sys

import pexpect
import pytest

from verify import Claim, audit, beta
from verify.errors import InputError
from verify.repl import EXAMPLES, Lemma, lemma, namespace


@pytest.mark.slow
def test_a_terminal_session_greets_answers_survives_mistakes_and_ends(tmp_path):
    environment = os.environ | {"TERM": "xterm", "IPYTHONDIR": str(tmp_path), "PROMPT_TOOLKIT_NO_CPR": "1"}
    terminal = pexpect.spawn(
        sys.executable, ["-m", "verify", "repl"], env=environment, encoding="utf-8", timeout=120, dimensions=(50, 160)
    )

    def enter(line, answer):
        terminal.expect_exact("In [")
        terminal.send(line + "\r")
        terminal.expect_exact(answer)

    for code in EXAMPLES:
        terminal.expect_exact(code)
    enter("M.prove(F.diff(t, 2) <= 0, given=t >= 0)", "proved: ")
    enter("Model(d=1)", "InputError: d must be from 2")
    enter("print('go' + 'ing'); prove('n^3 + m^3 != p^3', 'n*m*p > 0', integers='n m p', seconds=600)", "going")
    terminal.sendintr()
    terminal.expect_exact("KeyboardInterrupt")
    enter("6 * 7 * 1001", "42042")
    terminal.expect_exact("In [")
    terminal.sendeof()
    terminal.expect(pexpect.EOF)
    terminal.close()
    assert terminal.exitstatus == 0


@pytest.mark.slow
def test_each_suggestion_of_the_banner_works_when_piped(cli):
    done = cli("repl", input="\n".join(EXAMPLES))
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.startswith("lemma-11: ") and "\x1b" not in done.stdout and "Out[" not in done.stdout
    for part in ("Statement", "Steps", "refuted: fails at d = 2, k = 5", "\nproved: ", "metastable", "discontinuous"):
        assert part in done.stdout


@pytest.mark.slow
def test_piped_input_is_read_as_saved_and_goes_on_after_an_error(cli):
    script = (
        "\ufeffdef twice(β):\r\n    y = 2\r\n\r\n    return y * β\r\n1 / 0\r\nfor n in (1, 2):\r\n    print(twice(n))"
    )
    done = cli("repl", input=script + "\r\nexit\r\nprint(9)", env=os.environ | {"LC_ALL": "C"})
    assert (done.returncode, done.stdout, done.stderr) == (2, "2\n4\n", "ZeroDivisionError: division by zero\n")


@pytest.mark.slow
def test_a_piped_syntax_error_names_its_line(cli):
    done = cli("repl", input="1 + 1\nM.prove(t >=)\n")
    assert (done.returncode, done.stdout) == (2, "") and "line 2" in done.stderr and done.stderr.count("\n") == 1


@pytest.mark.slow
def test_a_lemma_is_found_however_it_is_named():
    assert lemma(17).status == lemma("Lemma 17").status == "refuted"
    with pytest.raises(InputError, match="no claim has the ID"):
        lemma(99)


def test_a_title_stays_text_in_a_notebook():
    [verdict] = audit(Claim("own", beta + 1 > 0, title="<b>*bold*</b>"), samples=10).values()
    assert "<b>" not in Lemma(verdict)._repr_markdown_().replace("\\<", "") and "<b>*bold*</b>" in repr(Lemma(verdict))


def test_the_prompt_has_prove_and_letters_and_names_each_value_that_a_model_puts_in():
    names = namespace()
    assert (
        eval("prove(n >= 1, n > 0)", names).status == "proved" and eval("prove(x**2 >= y)", names).status == "refuted"
    )
    assert "with: d = 3, k = 4" in repr(eval("M.prove((1 + 1/k)**k <= 5/2)", names))


@pytest.mark.slow
def test_the_claims_are_loaded():
    claims = namespace()["claims"]
    assert claims["lemma-11"].id == "lemma-11" and "lemma-11-repaired" in repr(claims)
