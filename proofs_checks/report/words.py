"""The paper's setting, and the story with which its report opens."""

from collections.abc import Mapping

from verify import Prose

SETTING = Prose(r"""
Fix integers $d, k \ge 2$, an inverse temperature $\beta \ge 0$, and energies $h_0, \dots, h_k$ that are symmetric,
$h_i = h_{k-i}$, and concave, $2h_i \ge h_{i-1} + h_{i+1}$. In a $(d, k)$-biregular factor graph $G$, each variable
$v \in V$ meets $d$ factors, and each factor $a$ meets the $k$ variables of $\partial a$. The partition function and the
free energy density of $G$ are

$$Z_G(\beta) = \sum_{x \in \{0, 1\}^V} \exp\Bigl(-\beta \sum_a h_{\sum_{v \in \partial a} x_v}\Bigr), \qquad
\Phi_G(\beta) = \frac{\log Z_G(\beta)}{\lvert V \rvert}.$$

The fixed points of belief propagation whose messages all equal $t$ are the zeros of

$$F(\beta, t) = -t + (d - 1) \log \frac{\sum_{i=0}^{k-1} \binom{k-1}{i} e^{-\beta h_{i+1} + it}}
{\sum_{i=0}^{k-1} \binom{k-1}{i} e^{-\beta h_i + it}},$$

and $\Phi(\beta, t)$ is the Bethe value of such a zero. The slope of $F$ is $\partial_t F(\beta, 0)$, and $\beta_c$ is
where it turns positive. The paper writes $\mathfrak{g}(\beta)$ for the positive zero when $\beta > \beta_c$, and puts
$\mathfrak{g}(\beta) = 0$ otherwise. We write $t^{+}(\beta)$ for the largest zero. Unanimity is the model with
$h = (0, 1, \dots, 1, 0)$.
""")


def story(statuses: Mapping[str, str]) -> str:
    """Each sentence is told only if the verdicts bear it out."""
    sentences = []
    if statuses.get("lemma-11") == "refuted":
        sentences.append(
            r"The paper's argument needs $F(\beta, \cdot)$ to have one positive zero at most, and derives this from "
            r"its concavity for $t \ge 0$, [[lemma-11]]. That lemma does not hold in general."
        )
    if statuses.get("lemma-11-repaired") == "proved":
        sentences.append(r"$F$ is concave for every $h$ exactly when $k \le 4$; see [[lemma-11-repaired]].")
    if statuses.get("theorem-3") == "refuted":
        sentences.append("For some models, the value that [[theorem-3]] gives cannot be the limit.")
    if statuses.get("theorem-1") == statuses.get("theorem-3-repaired") == "assumed":
        sentences.append(
            "But the limit exists, as [[theorem-1]] says: **it is the largest Bethe value over the zeros of** $F$. "
            "The proof, in [[theorem-3-repaired]], is this project's own. The kernel checks its steps about real "
            "numbers, its steps about graphs are argued on paper and tested, and no person has refereed it."
        )
    return Prose(" ".join(sentences))
