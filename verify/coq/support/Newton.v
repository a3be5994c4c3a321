(** Newton's inequality, by induction on the number of variables. *)

From Coq Require Import Reals Lra Lia.
From Bethe Require Import Model Discrete.
Open Scope R_scope.

Definition mean i n f := e i n f / binomial (IZR n) (IZR i).

Lemma mean_outside i n f : (i < 0 \/ n < i)%Z -> mean i n f = 0.
Proof. intro. unfold mean. rewrite e_outside by easy. apply Rmult_0_l. Qed.

Lemma mean_inside i n f : (0 <= i <= n)%Z ->
  mean i n f = e i n f * factorial (IZR i) * factorial (IZR (n - i)) / factorial (IZR n).
Proof.
  intro. unfold mean. rewrite binomial_IZR by easy. field. repeat split; apply Rgt_not_eq, factorial_positive; lia.
Qed.

Lemma mean_last i n f : (0 < n)%Z -> (0 <= i <= n)%Z ->
  IZR n * mean i n f = (IZR n - IZR i) * mean i (n - 1) f + IZR i * f (IZR n) * mean (i - 1) (n - 1) f.
Proof.
  intros N I. assert (0 < IZR n) by now apply IZR_lt.
  assert (0 < factorial (IZR (n - 1))) by (apply factorial_positive; lia).
  set (c := factorial (IZR i) * factorial (IZR (n - i)) / factorial (IZR (n - 1))).
  assert (A : (IZR n - IZR i) * mean i (n - 1) f = c * e i (n - 1) f).
  { destruct (Z.eq_dec i n) as [-> | ?]; [rewrite e_outside by lia; ring |].
    unfold c. rewrite mean_inside, (factorial_previous (n - i)), (minus_IZR n i) by lia.
    replace (n - i - 1)%Z with (n - 1 - i)%Z by lia. field. lra. }
  assert (B : IZR i * mean (i - 1) (n - 1) f = c * e (i - 1) (n - 1) f).
  { destruct (Z.eq_dec i 0) as [-> | ?]; [rewrite e_outside by lia; ring |].
    unfold c. rewrite mean_inside, (factorial_previous i) by lia.
    replace (n - 1 - (i - 1))%Z with (n - i)%Z by lia. field. lra. }
  rewrite A, (Rmult_comm (IZR i)), Rmult_assoc, B, mean_inside, (factorial_previous n), (e_last i n) by lia.
  unfold c. field. lra.
Qed.

Definition positive_up_to n (f : R -> R) := forall j, (1 <= j <= n)%Z -> 0 < f (IZR j).

Lemma e_positive f n : (0 <= n)%Z -> positive_up_to n f -> forall i, (0 <= i <= n)%Z -> 0 < e i n f.
Proof.
  intro N. pattern n. apply natlike_ind; trivial; clear n N.
  - intros _ i I. replace i with 0%Z by lia. rewrite e_first by lia. lra.
  - intros n N IH F i I. specialize (IH ltac:(intros j J; apply F; lia)). specialize (F (Z.succ n) ltac:(lia)).
    destruct (Z.eq_dec i 0) as [-> | ?]; [rewrite e_first by lia; lra |].
    rewrite e_last by lia. replace (Z.succ n - 1)%Z with n by lia. generalize (IH (i - 1)%Z ltac:(lia)).
    destruct (Z_lt_le_dec n i); [rewrite (e_outside i) by lia | generalize (IH i ltac:(lia))]; nra.
Qed.

Lemma mean_positive f n i : positive_up_to n f -> (0 <= i <= n)%Z -> 0 < mean i n f.
Proof.
  intros F I. rewrite mean_inside by easy.
  repeat apply Rmult_lt_0_compat; try apply Rinv_0_lt_compat; try apply factorial_positive; try apply e_positive;
    trivial; lia.
Qed.

Lemma mean_nonnegative f n i : positive_up_to n f -> 0 <= mean i n f.
Proof.
  intro. destruct (Z_lt_le_dec i 0), (Z_lt_le_dec n i); try (rewrite mean_outside by lia; lra).
  left. now apply mean_positive.
Qed.

(** The step, where p, q, r and s are consecutive means of the earlier variables, and a is the new variable. *)
Lemma newton_step i j a p q r s : 1 <= i -> 1 <= j -> 0 < a -> 0 <= p -> 0 < q -> 0 < r -> 0 <= s ->
  p * r <= q ^ 2 -> q * s <= r ^ 2 ->
  ((j + 1) * q + (i - 1) * a * p) * ((j - 1) * s + (i + 1) * a * r) <= (j * r + i * a * q) ^ 2.
Proof.
  intros I J A P Q R S First Second.
  assert (Outer : p * s <= q * r).
  { apply Rmult_le_reg_l with (q * r); [nra |].
    assert (p * r * (q * s) <= q ^ 2 * r ^ 2) by (apply Rmult_le_compat; trivial; nra). lra. }
  assert (0 <= (j - 1) * (j + 1) * (r ^ 2 - q * s)) by (repeat apply Rmult_le_pos; lra).
  assert (0 <= (i - 1) * (i + 1) * a * a * (q ^ 2 - p * r)) by (repeat apply Rmult_le_pos; lra).
  assert (0 <= (i - 1) * (j - 1) * a * (q * r - p * s)) by (repeat apply Rmult_le_pos; lra).
  generalize (pow2_ge_0 (r - a * q)). lra.
Qed.

Theorem newton_inequality f n : (0 <= n)%Z -> positive_up_to n f ->
  forall i, mean (i - 1) n f * mean (i + 1) n f <= mean i n f ^ 2.
Proof.
  assert (Edge : forall n i, (i < 1 \/ n <= i)%Z -> mean (i - 1) n f * mean (i + 1) n f <= mean i n f ^ 2).
  { intros m i [? | ?]; [rewrite (mean_outside (i - 1)) by lia | rewrite (mean_outside (i + 1)) by lia]; nra. }
  intro N. pattern n. apply natlike_ind; trivial; clear n N; [intros; apply Edge; lia |].
  intros n N IH F i. destruct (Z_lt_le_dec i 1), (Z_lt_le_dec n i); try (apply Edge; lia).
  assert (G : positive_up_to n f) by (intros j J; apply F; lia). specialize (IH G).
  generalize (IH (i - 1)%Z) (IH i) (mean_last (i - 1) (Z.succ n) f ltac:(lia) ltac:(lia))
    (mean_last i (Z.succ n) f ltac:(lia) ltac:(lia)) (mean_last (i + 1) (Z.succ n) f ltac:(lia) ltac:(lia)).
  replace (Z.succ n - 1)%Z with n by lia. rewrite Z.sub_add, Z.add_simpl_r, minus_IZR, plus_IZR.
  assert (1 <= IZR i <= IZR (Z.succ n) - 1) by (rewrite <- minus_IZR; split; apply IZR_le; lia).
  set (size := IZR (Z.succ n)) in *. intros First Second A B C.
  apply Rmult_le_reg_l with (size * size); [nra |].
  replace (_ * (_ * _)) with (size * mean (i - 1) (Z.succ n) f * (size * mean (i + 1) (Z.succ n) f)) by ring.
  replace (_ * _ ^ 2) with ((size * mean i (Z.succ n) f) ^ 2) by ring. rewrite A, B, C.
  eapply Rle_trans; [| refine (newton_step (IZR i) (size - IZR i) (f size) _ _ _ _ _ _ _ _ _ _ _ First Second)];
    try lra; auto using mean_nonnegative; try apply mean_positive; try apply F; trivial; lia.
Qed.
