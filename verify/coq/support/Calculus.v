(** The steps of the rule differentiate, and what the axioms of calculus rest on. *)

From Coq Require Import Reals Lra Classical.
From Coquelicot Require Import Rcomplements Hierarchy Derive.
From Bethe Require Import Model Discrete.
Open Scope R_scope.

(** f has the derivative r at x. *)
Definition rate (x : R) (f : R -> R) (r : R) : Prop := derivable_pt_lim f x r.

Lemma rate_found x f r : rate x f r -> differentiable f x /\ Derive f x = r.
Proof. intros H%is_derive_Reals. split; [now exists r | now apply is_derive_unique]. Qed.

Lemma rate_Derive x f : differentiable f x -> rate x f (Derive f x).
Proof. intro. now apply is_derive_Reals, Derive_correct. Qed.

Lemma rate_equal x f r s : rate x f r -> r = s -> rate x f s.
Proof. now intros H <-. Qed.

Lemma rate_constant x c : rate x (fun _ => c) 0.
Proof. apply derivable_pt_lim_const. Qed.

Lemma rate_identity x : rate x (fun y => y) 1.
Proof. apply derivable_pt_lim_id. Qed.

Lemma rate_add x f g r s : rate x f r -> rate x g s -> rate x (fun y => f y + g y) (r + s).
Proof. apply derivable_pt_lim_plus. Qed.

Lemma rate_mul x f g r s : rate x f r -> rate x g s -> rate x (fun y => f y * g y) (r * g x + f x * s).
Proof. apply derivable_pt_lim_mult. Qed.

Lemma chain x f g r s : rate x f r -> rate (f x) g s -> rate x (fun y => g (f y)) (s * r).
Proof. apply derivable_pt_lim_comp. Qed.

Lemma rate_power n x f r : rate x f r -> rate x (fun y => f y ^ n) (IZR (Z.of_nat n) * f x ^ pred n * r).
Proof. intro H. rewrite <- INR_IZR_INZ. apply (chain _ _ (fun y => y ^ n) _ _ H), derivable_pt_lim_pow. Qed.

Lemma rate_exp x f r : rate x f r -> rate x (fun y => exp (f y)) (exp (f x) * r).
Proof. intro H. apply (chain _ _ _ _ _ H), derivable_pt_lim_exp. Qed.

Lemma rate_sin x f r : rate x f r -> rate x (fun y => sin (f y)) (cos (f x) * r).
Proof. intro H. apply (chain _ _ _ _ _ H), derivable_pt_lim_sin. Qed.

Lemma rate_cos x f r : rate x f r -> rate x (fun y => cos (f y)) (-1 * sin (f x) * r).
Proof. intro H. eapply (chain _ _ _ _ _ H), rate_equal; [apply derivable_pt_lim_cos | ring]. Qed.

Lemma rate_atan x f r : rate x f r -> rate x (fun y => atan (f y)) (/ (f x ^ 2 + 1) * r).
Proof. intro H. rewrite Rplus_comm. apply (chain _ _ _ _ _ H), derivable_pt_lim_atan. Qed.

Lemma rate_log x f r : rate x f r -> f x > 0 -> rate x (fun y => ln (f y)) (/ f x * r).
Proof. intros H P. now apply (chain _ _ _ _ _ H), derivable_pt_lim_ln. Qed.

Lemma rate_sqrt x f r : rate x f r -> f x > 0 -> rate x (fun y => sqrt (f y)) (/ (sqrt (f x) * 2) * r).
Proof. intros H P. rewrite (Rmult_comm _ 2). now apply (chain _ _ _ _ _ H), derivable_pt_lim_sqrt. Qed.

Lemma rate_inverse x f r : rate x f r -> f x <> 0 -> rate x (fun y => / f y) (-1 * (/ f x) ^ 2 * r).
Proof.
  intros H%is_derive_Reals N. eapply rate_equal; [apply is_derive_Reals, (is_derive_inv _ _ _ H N) | now field].
Qed.

Lemma rate_sum x a b (f : R -> R -> R) r :
  (forall i, integer i -> a <= i /\ i <= b -> rate x (fun y => f y i) (r i)) ->
  rate x (fun y => sum a b (f y)) (sum a b r).
Proof.
  intro H. apply (sum_induction a b (fun s => rate x (fun y => s (f y)) (s r))); [apply rate_constant |].
  intros. apply rate_add; auto.
Qed.

(** * Signs near a point *)

Lemma stays_positive x f r : rate x f r -> 0 < f x -> exists d, 0 < d /\ forall y, x - d < y < x + d -> 0 < f y.
Proof.
  intros H P. destruct (derivable_continuous_pt f x (exist _ r H) _ P) as (d & D & Near). exists d. split; trivial.
  intros y Y. destruct (Req_dec x y) as [<- | N]; trivial.
  assert (A : Rabs (f y - f x) < f x) by (apply Near; repeat split; trivial; apply Rabs_def1; lra).
  apply Rabs_def2 in A. lra.
Qed.

Lemma falls_through x f r : rate x f r -> r < 0 ->
  exists d, 0 < d /\ forall h, - d < h < d -> h <> 0 -> (f (x + h) - f x) * h < 0.
Proof.
  intros H N. destruct (H (- r)) as [[d D] Near]; [lra |]. exists d. split; trivial. intros h Small Z.
  destruct (Rabs_def2 _ _ (Near h Z (Rabs_def1 _ _ (proj2 Small) (proj1 Small)))) as [A _].
  replace (_ * h) with ((f (x + h) - f x) / h * (h * h)) by now field. assert (0 < h * h) by nra. nra.
Qed.

Lemma small_step a b : 0 < a -> 0 < b -> exists h, 0 < h /\ h < a /\ h < b.
Proof. intros. destruct (Rlt_le_dec a b); [exists (a / 2) | exists (b / 2)]; lra. Qed.

Lemma rate_opp x f r : rate x f r -> rate x (fun y => - f y) (- r).
Proof. apply derivable_pt_lim_opp. Qed.

(** A function that falls at each of its zeros cannot become positive. Consider the last point where it is not. *)
Lemma stays_below f r x y : x <= y -> (forall z, x <= z <= y -> rate z f (r z)) -> f x <= 0 ->
  (forall z, x <= z <= y -> f z = 0 -> r z < 0) -> f y <= 0.
Proof.
  intros L D X Z. destruct (completeness (fun z => x <= z <= y /\ f z <= 0)) as (m & Upper & Least).
  { exists y. now intros z. } { exists x. lra. }
  assert (M : x <= m <= y) by (split; [apply Upper; lra | now apply Least; intros z]).
  destruct (Rlt_le_dec 0 (f m)) as [P | N].
  - destruct (stays_positive _ _ _ (D m M) P) as (d & ? & Near). enough (m <= m - d) by lra.
    apply Least. intros z H'. generalize (Upper z H') (Near z). lra.
  - destruct (Req_dec m y) as [<- | ?]; trivial.
    assert (exists d, 0 < d /\ forall h, 0 < h < d -> f (m + h) <= 0) as (d & ? & Near).
    { destruct N as [N | E].
      - destruct (stays_positive _ _ _ (rate_opp _ _ _ (D m M))) as (d & ? & Near); [lra |].
        exists d. split; trivial. intro h. generalize (Near (m + h)). lra.
      - destruct (falls_through _ _ _ (D m M) (Z m M E)) as (d & ? & Near).
        exists d. split; trivial. intros h ?. generalize (Near h ltac:(lra) ltac:(lra)). nra. }
    destruct (small_step d (y - m)) as [h ?]; try lra. generalize (Upper (m + h)) (Near h). lra.
Qed.

Lemma constant_on_right x v f r : x < v -> rate x f r -> (forall y, x <= y < v -> f y = 0) -> 0 <= r.
Proof.
  intros V H Z. apply Rnot_lt_le. intro N. destruct (falls_through _ _ _ H N) as (d & ? & Near).
  destruct (small_step d (v - x)) as [h ?]; try lra. generalize (Near h). rewrite !Z; lra.
Qed.
