(** Enclosures of Taylor coefficients, at a centre and over an interval, and Taylor's theorem with them. *)

From Coq Require Import Reals List Lra Lia.
From Interval Require Import Xreal Interval Specific_bigint Specific_ops Float_full.
From Bethe Require Import Calculus.
Import ListNotations.
Open Scope R_scope.

Module F := SpecificFloat BigIntRadix2.
Module I := FloatIntervalFull F.
Module J := IntervalExt I.

Definition inside (i : I.type) (x : R) : Prop := contains (I.convert i) (Xreal x).

Lemma strict_sign i x : inside i x ->
  match I.sign_strict i with Xeq => x = 0 | Xlt => x < 0 | Xgt => 0 < x | Xund => True end.
Proof.
  intro H. generalize (I.sign_strict_correct i).
  destruct (I.sign_strict i); trivial; intro S; specialize (S _ H); [congruence | easy ..].
Qed.

(** * Sequences of Taylor coefficients *)

Definition sequence := nat -> R -> R.

(** Up to the order n, each function's derivative at x is the next, times its index plus an offset. *)
Definition chained (offset : R) n (s : sequence) x :=
  forall k, (k < n)%nat -> rate x (s k) ((INR k + 1 + offset) * s (S k) x).

Fixpoint convolution (s t : sequence) k x : R :=
  match k with O => s O x * t O x | S j => s O x * t k x + convolution (fun i => s (S i)) t j x end.

Lemma leibniz n t x : chained 0 n t x -> forall k s offset, (k < n)%nat -> chained offset (S k) s x ->
  rate x (convolution s t k) ((INR k + 1 + offset) * convolution s t (S k) x - offset * s O x * t (S k) x).
Proof.
  intro T. induction k; intros s offset K H.
  - eapply rate_equal; [apply rate_mul; [apply H | apply T]; lia | simpl; ring].
  - eapply rate_equal; [apply rate_add; [apply rate_mul; [apply H | apply T] | apply (IHk _ (offset + 1))]; try lia |].
    + intros j J. eapply rate_equal; [apply H; lia | rewrite S_INR; ring].
    + rewrite S_INR. simpl. ring.
Qed.

Fixpoint taylor_sum (s : sequence) m h y : R := match m with O => s O y | S j => taylor_sum s j h y + s m y * h ^ m end.

Lemma rolle f r a b : a <> b -> f a = f b -> (forall y, a <= y <= b \/ b <= y <= a -> rate y f (r y)) ->
  exists y, (a < y < b \/ b < y < a) /\ r y = 0.
Proof.
  intros N E D. destruct (Rdichotomy _ _ N) as [L | L]; destruct (MVT_cor2 f r _ _ L) as (y & M & Y);
    try (intros; apply D; lra); exists y; (split; [lra | nra]).
Qed.

Theorem lagrange s m c x : (forall y, c <= y <= x \/ x <= y <= c -> chained 0 (S m) s y) ->
  exists y, (c <= y <= x \/ x <= y <= c) /\ s O x = taylor_sum s m (x - c) c + s (S m) y * (x - c) ^ S m.
Proof.
  intro H. assert (At : taylor_sum s m (x - x) x = s O x) by (clear; induction m; simpl; [| rewrite IHm]; ring).
  destruct (Req_dec c x) as [-> | N]; [exists x; split; [lra | rewrite At; simpl; ring] |].
  assert (Step : forall k y, rate y (fun y => (x - y) ^ S k) (- (INR k + 1) * (x - y) ^ k)).
  { intros. eapply rate_equal; [apply (rate_power _ _ (fun y => x - y)), rate_add, rate_opp, rate_identity;
    apply rate_constant |].
    rewrite <- INR_IZR_INZ, S_INR. simpl. ring. }
  set (M := (s O x - taylor_sum s m (x - c) c) / (x - c) ^ S m).
  assert (E : s O x = taylor_sum s m (x - c) c + M * (x - c) ^ S m) by (unfold M; field; apply pow_nonzero; lra).
  destruct (rolle (fun y => taylor_sum s m (x - y) y + M * (x - y) ^ S m)
                  (fun y => (INR m + 1) * (x - y) ^ m * (s (S m) y - M)) c x N) as (y & Y & Z).
  - rewrite At, <- E. simpl. ring.
  - intros y Y. specialize (H y Y).
    assert (D : rate y (fun y => taylor_sum s m (x - y) y) ((INR m + 1) * (x - y) ^ m * s (S m) y)).
    { clear - H Step. induction m; [eapply rate_equal; [apply H; lia | simpl; ring] |].
      eapply rate_equal; [apply rate_add, rate_mul, Step; [apply IHm; intros k K |]; apply H; lia | rewrite S_INR;
        ring]. }
    eapply rate_equal; [apply rate_add; [exact D | apply rate_mul, Step; apply rate_constant] | cbv beta; ring].
  - exists y. split; [lra |]. enough (s (S m) y = M) as -> by easy. generalize (pos_INR m) (pow_nonzero (x - y) m).
    apply Rmult_integral in Z as [[? | ?]%Rmult_integral | ?]; lra.
Qed.

(** * Their enclosures *)

Inductive function := Of_inverse | Of_exp | Of_log | Of_sqrt | Of_sin | Of_cos | Of_atan.

Definition on_reals g : R -> R :=
  match g with
  | Of_inverse => Rinv | Of_exp => exp | Of_log => ln | Of_sqrt => sqrt
  | Of_sin => sin | Of_cos => cos | Of_atan => atan
  end.

(** A function's value at the centre, and its values over the interval. *)
Definition coefficient := (I.type * I.type)%type.
Definition series := list coefficient.

Section Series.
Variable prec : I.precision.

Definition on_intervals g : I.type -> I.type :=
  match g with
  | Of_inverse => I.inv | Of_exp => I.exp | Of_log => I.ln | Of_sqrt => I.sqrt
  | Of_sin => I.sin | Of_cos => I.cos | Of_atan => I.atan
  end prec.

Lemma on_intervals_sound g i x : inside i x -> inside (on_intervals g i) (on_reals g x).
Proof.
  destruct g; [apply J.inv_correct | apply J.exp_correct | apply J.ln_correct | apply J.sqrt_correct
               | apply J.sin_correct | apply J.cos_correct | apply J.atan_correct].
Qed.

Definition raise n i := I.power_int prec i (Z.of_nat n).

Lemma raise_sound n i x : inside i x -> inside (raise n i) (x ^ n).
Proof. rewrite pow_powerRZ. apply (J.power_int_correct prec (Z.of_nat n)). Qed.

Definition each (op : I.type -> I.type) (a : coefficient) := (op (fst a), op (snd a)).
Definition both (op : I.type -> I.type -> I.type) (a b : coefficient) := (op (fst a) (fst b), op (snd a) (snd b)).
Definition whole p : coefficient := (I.fromZ prec p, I.fromZ prec p).
Definition at_order (a : series) k := nth k a (I.nai, I.nai).
Definition tabulate n (f : nat -> coefficient) : series := map f (seq 0 (S n)).

Lemma at_tabulate n f k : (k <= n)%nat -> at_order (tabulate n f) k = f k.
Proof.
  intro. unfold at_order, tabulate.
  rewrite (nth_indep _ _ (f O)), map_nth, seq_nth; rewrite ?map_length, ?seq_length; trivial; lia.
Qed.

Definition constant n i := tabulate n (fun k => match k with O => (i, i) | _ => whole 0 end).
Definition variable n a := tabulate n (fun k => match k with 0 => a | 1 => whole 1 | _ => whole 0 end%nat).
Definition add n a b := tabulate n (fun k => both (I.add prec) (at_order a k) (at_order b k)).

Fixpoint convolve (a b : nat -> coefficient) k : coefficient :=
  let first := both (I.mul prec) (a O) (b k) in
  match k with O => first | S j => both (I.add prec) first (convolve (fun i => a (S i)) b j) end.
Definition mul n a b := tabulate n (convolve (at_order a) (at_order b)).
Definition scale n p a := tabulate n (fun k => both (I.mul prec) (whole p) (at_order a k)).

(** The series of order m + 1 of g (f x), from its value, the series of f, and one of order m of g' (f x). *)
Definition compose m value a outer : series :=
  let d := mul m outer (tabulate m (fun k => both (I.mul prec) (whole (Z.of_nat (S k))) (at_order a (S k)))) in
  tabulate (S m) (fun k => match k with O => value | S j => both (I.div prec) (at_order d j) (whole (Z.of_nat k)) end).

Fixpoint power n k a : series :=
  let value := each (raise k) (at_order a 0) in
  match n with O => [value] | S m => compose m value a (scale m (Z.of_nat k) (power m (pred k) a)) end.

(** The series of g (f x), where g' is a function of g whose series [outer] finds. *)
Fixpoint solve (outer : nat -> series -> series) n value a : series :=
  match n with O => [value] | S m => compose m value a (outer m (solve outer m value a)) end.

Definition inverse n a := solve (fun m g => scale m (-1) (mul m g g)) n (each (I.inv prec) (at_order a 0)) a.

Fixpoint sine_and_cosine n s c a : series * series :=
  match n with
  | O => ([s], [c])
  | S m =>
      let earlier := sine_and_cosine m s c a in
      (compose m s a (snd earlier), compose m c a (scale m (-1) (fst earlier)))
  end.

Definition through g n a : option series :=
  let value g := each (on_intervals g) (at_order a 0) in
  let from g outer := match n with O => [value g] | S m => compose m (value g) a (outer m) end in
  match g, I.sign_strict (snd (at_order a 0)) with
  | Of_inverse, (Xgt | Xlt) => Some (inverse n a)
  | Of_exp, _ => Some (solve (fun _ g => g) n (value g) a)
  | Of_log, Xgt => Some (from g (fun m => inverse m a))
  | Of_sqrt, Xgt => Some (solve (fun m g => inverse m (scale m 2 g)) n (value g) a)
  | Of_sin, _ => Some (fst (sine_and_cosine n (value Of_sin) (value Of_cos) a))
  | Of_cos, _ => Some (snd (sine_and_cosine n (value Of_sin) (value Of_cos) a))
  | Of_atan, _ => Some (from g (fun m => inverse m (add m (power m 2 a) (constant m (I.fromZ prec 1)))))
  | _, _ => None
  end.

(** How far the function can be from its value at the centre, within a step of the centre. *)
Fixpoint near_terms a step m : I.type :=
  match m with
  | O => I.fromZ prec 0
  | S j => I.add prec (near_terms a step j) (I.mul prec (fst (at_order a m)) (raise m step))
  end.
Definition change a step m := I.add prec (near_terms a step m) (I.mul prec (snd (at_order a (S m))) (raise (S m) step)).

Variables (X : I.type) (centre : R).
Hypothesis centre_inside : inside X centre.

Definition encloses (a : coefficient) (f : R -> R) :=
  inside (fst a) (f centre) /\ forall x, inside X x -> inside (snd a) (f x).

Definition expands n a (f : R -> R) := exists s : sequence,
  (forall x, inside X x -> f x = s O x) /\ (forall x, inside X x -> chained 0 n s x)
  /\ forall k, (k <= n)%nat -> encloses (at_order a k) (s k).

Lemma each_sound op g a f :
  (forall i x, inside i x -> inside (op i) (g x)) -> encloses a f -> encloses (each op a) (fun x => g (f x)).
Proof. intros H []. split; simpl; auto. Qed.

Lemma both_sound op g a b f h :
  J.extension_2 g op -> encloses a f -> encloses b h -> encloses (both op a b) (fun x => g (f x) (h x)).
Proof. intros H [] []. split; intros; apply H; unfold inside in *; auto. Qed.

Lemma whole_sound p : encloses (whole p) (fun _ => IZR p).
Proof. split; intros; apply I.fromZ_correct. Qed.

Lemma encloses_equal a f g : encloses a f -> (forall x, inside X x -> g x = f x) -> encloses a g.
Proof. intros [] E. split; intros; rewrite E; auto. Qed.

Lemma expands_equal n a f g : expands n a f -> (forall x, inside X x -> g x = f x) -> expands n a g.
Proof. intros (s & A & B) E. exists s. split; trivial. intros. rewrite E; auto. Qed.

Lemma expands_lower n m a f : expands n a f -> (m <= n)%nat -> expands m a f.
Proof.
  intros (s & A & B & C) L. exists s. split; trivial.
  split; [intros x I k K; apply B | intros; apply C]; trivial; lia.
Qed.

Lemma expands_value n a f : expands n a f -> encloses (at_order a 0) f.
Proof. intros (s & A & _ & C). apply (encloses_equal _ (s O)); trivial. apply C. lia. Qed.

Lemma only_value a f : encloses a f -> expands 0 [a] f.
Proof. exists (fun _ => f). split; trivial. split; [easy |]. now intros []. Qed.

Ltac by_sequence s := exists s; split; [| split; [intros x In k K | intros k K; rewrite at_tabulate by easy]].

Lemma constant_sound n i c : inside i c -> expands n (constant n i) (fun _ => c).
Proof.
  intro. unfold constant. by_sequence (fun k (_ : R) => match k with O => c | _ => 0 end); trivial.
  - eapply rate_equal; [apply rate_constant | ring].
  - destruct k; [easy | apply whole_sound].
Qed.

Lemma variable_sound n i : inside i centre -> expands n (variable n (i, X)) (fun x => x).
Proof.
  intro. unfold variable. by_sequence (fun k (x : R) => match k with O => x | S O => 1 | _ => 0 end); trivial.
  - destruct k; (eapply rate_equal; [apply rate_identity || apply rate_constant | simpl; ring]).
  - destruct k as [| []]; [easy | apply whole_sound ..].
Qed.

Lemma add_sound n a b f g : expands n a f -> expands n b g -> expands n (add n a b) (fun x => f x + g x).
Proof.
  intros (s & A & B & C) (t & A' & B' & C'). unfold add. by_sequence (fun k x => s k x + t k x).
  - intros. now rewrite A, A'.
  - eapply rate_equal; [apply rate_add; [now apply B | now apply B'] | ring].
  - apply (both_sound _ _ _ _ _ _ (J.add_correct prec)); auto.
Qed.

Lemma scale_sound n p a f : expands n a f -> expands n (scale n p a) (fun x => IZR p * f x).
Proof.
  intros (s & A & B & C). unfold scale. by_sequence (fun k x => IZR p * s k x).
  - intros. now rewrite A.
  - eapply rate_equal; [apply rate_mul; [apply rate_constant | now apply B] | cbv beta; ring].
  - apply (both_sound _ _ _ _ _ _ (J.mul_correct prec) (whole_sound p)); auto.
Qed.

Lemma mul_sound n a b f g : expands n a f -> expands n b g -> expands n (mul n a b) (fun x => f x * g x).
Proof.
  intros (s & A & B & C) (t & A' & B' & C'). unfold mul. by_sequence (convolution s t).
  - intros. now rewrite A, A'.
  - eapply rate_equal; [apply (leibniz n t x (B' x In) k s 0 K); intros j J; apply B; trivial; lia | ring].
  - assert (D : forall j, (j <= k)%nat -> encloses (at_order a j) (s j)) by (intros; apply C; lia).
    clear A B C. revert s D. generalize (at_order a). induction k; intros u s D; cbn [convolve convolution].
    + apply (both_sound _ _ _ _ _ _ (J.mul_correct prec)); auto.
    + apply (both_sound _ _ _ _ (fun x => s O x * t (S k) x) _ (J.add_correct prec)).
      * apply (both_sound _ _ _ _ _ _ (J.mul_correct prec)); [apply D; lia | auto].
      * apply IHk; intros; try apply D; lia.
Qed.

Lemma compose_sound m value a outer f g g' :
  expands (S m) a f -> encloses value (fun x => g (f x)) -> expands m outer (fun x => g' (f x)) ->
  (forall x, inside X x -> rate (f x) g (g' (f x))) -> expands (S m) (compose m value a outer) (fun x => g (f x)).
Proof.
  intros (s & A & B & C) V O G. unfold compose. set (inner := tabulate m _).
  assert (D : expands m inner (s 1%nat)).
  { unfold inner. by_sequence (fun k x => IZR (Z.of_nat (S k)) * s (S k) x).
    - intros. simpl. ring.
    - eapply rate_equal; [apply rate_mul; [apply rate_constant | apply B; trivial; lia] |].
      cbv beta. rewrite <- !INR_IZR_INZ, !S_INR. ring.
    - apply (both_sound _ _ _ _ _ _ (J.mul_correct prec) (whole_sound _)), C. lia. }
  destruct (mul_sound _ _ _ _ _ O D) as (t & A' & B' & C').
  by_sequence (fun k x => match k with 0%nat => g (s 0%nat x) | S j => t j x / IZR (Z.of_nat k) end).
  - intros. now rewrite A.
  - destruct k.
    + eapply rate_equal; [apply chain; [apply B; trivial | rewrite <- A by easy; now apply G] |].
      rewrite <- A' by easy. simpl. field.
    + eapply rate_equal; [apply rate_mul; [apply B'; trivial; lia | apply rate_constant] |].
      cbv beta. rewrite <- !INR_IZR_INZ, !S_INR. generalize (pos_INR k). intro. field. lra.
  - destruct k; [apply (encloses_equal _ _ _ V); intros; now rewrite A |].
    apply (both_sound _ _ _ _ _ (fun _ => _) (J.div_correct prec)); [apply C'; lia | apply whole_sound].
Qed.

Ltac by_chain_rule lemma :=
  intros; eapply rate_equal; [apply (lemma _ _ _ (rate_identity _)); auto | cbv beta; try ring].

Lemma power_sound a f n : forall k, expands n a f -> expands n (power n k a) (fun x => f x ^ k).
Proof.
  induction n; intros k E; pose proof (each_sound _ _ _ _ (raise_sound k) (expands_value _ _ _ E)) as V.
  - now apply only_value.
  - apply (compose_sound _ _ _ _ f (fun y => y ^ k) (fun y => IZR (Z.of_nat k) * y ^ pred k) E V).
    + apply scale_sound, IHn, (expands_lower _ _ _ _ E). lia.
    + by_chain_rule (rate_power k).
Qed.

Lemma solve_sound outer a f g g' n :
  (forall m b, expands m b (fun x => on_reals g (f x)) -> expands m (outer m b) (fun x => g' (f x))) ->
  (forall x, inside X x -> rate (f x) (on_reals g) (g' (f x))) -> expands n a f ->
  expands n (solve outer n (each (on_intervals g) (at_order a 0)) a) (fun x => on_reals g (f x)).
Proof.
  intros O G. induction n; intro E; pose proof (each_sound _ _ _ _ (on_intervals_sound g) (expands_value _ _ _ E)) as V.
  - now apply only_value.
  - apply (compose_sound _ _ _ _ f _ g' E V); trivial. apply O, IHn, (expands_lower _ _ _ _ E). lia.
Qed.

Lemma inverse_sound n a f :
  (forall x, inside X x -> f x <> 0) -> expands n a f -> expands n (inverse n a) (fun x => / f x).
Proof.
  intro N. apply (solve_sound _ a f Of_inverse (fun y => -1 * (/ y * / y))).
  - intros. now apply scale_sound, mul_sound.
  - by_chain_rule rate_inverse.
Qed.

Lemma sine_and_cosine_sound a f s c n :
  encloses s (fun x => sin (f x)) -> encloses c (fun x => cos (f x)) -> expands n a f ->
  expands n (fst (sine_and_cosine n s c a)) (fun x => sin (f x))
  /\ expands n (snd (sine_and_cosine n s c a)) (fun x => cos (f x)).
Proof.
  intros Sin Cos. induction n; intro E; [split; now apply only_value |].
  destruct IHn; [apply (expands_lower _ _ _ _ E); lia |]. split.
  - apply (compose_sound _ _ _ _ f sin cos E); trivial. by_chain_rule rate_sin.
  - apply (compose_sound _ _ _ _ f cos (fun y => -1 * sin y) E); auto using scale_sound. by_chain_rule rate_cos.
Qed.

Lemma through_sound g n a b f : expands n a f -> through g n a = Some b -> expands n b (fun x => on_reals g (f x)).
Proof.
  intro E. pose proof (fun g => each_sound _ _ _ _ (on_intervals_sound g) (expands_value _ _ _ E)) as V.
  pose proof (fun x I => strict_sign _ _ (proj2 (expands_value _ _ _ E) x I)) as Sign. unfold through. destruct g.
  - destruct I.sign_strict; try easy; intros [= <-]; apply inverse_sound; trivial; intros x I; generalize (Sign x I);
      lra.
  - intros [= <-]. apply (solve_sound _ a f Of_exp exp); trivial. by_chain_rule rate_exp.
  - destruct I.sign_strict; try easy. intros [= <-]. destruct n; [apply only_value, (V Of_log) |].
    apply (compose_sound _ _ _ _ f ln Rinv E (V Of_log)); [| by_chain_rule rate_log; now apply Sign].
    apply inverse_sound, (expands_lower _ _ _ _ E); auto. intros. now apply Rgt_not_eq, Sign.
  - destruct I.sign_strict; try easy. intros [= <-].
    apply (solve_sound _ a f Of_sqrt (fun y => / (2 * sqrt y))); trivial.
    + intros. apply inverse_sound; [| now apply scale_sound]. intros x I. generalize (sqrt_lt_R0 _ (Sign x I)). lra.
    + intros. now apply derivable_pt_lim_sqrt, Sign.
  - intros [= <-]. apply (sine_and_cosine_sound _ _ _ _ _ (V Of_sin) (V Of_cos) E).
  - intros [= <-]. apply (sine_and_cosine_sound _ _ _ _ _ (V Of_sin) (V Of_cos) E).
  - intros [= <-]. destruct n; [apply only_value, (V Of_atan) |].
    apply (compose_sound _ _ _ _ f atan (fun y => / (y ^ 2 + 1)) E (V Of_atan)); [| by_chain_rule rate_atan].
    apply inverse_sound; [intros; nra |]. apply add_sound; [| apply constant_sound, I.fromZ_correct].
    apply power_sound, (expands_lower _ _ _ _ E). lia.
Qed.

Theorem change_sound m a f step x :
  expands (S m) a f -> inside X x -> inside step (x - centre) -> inside (change a step m) (f x - f centre).
Proof.
  intros (s & A & B & C) In Step.
  assert (Between : forall y, centre <= y <= x \/ x <= y <= centre -> inside X y).
  { intros y [Y | Y]; refine (contains_connected _ _ _ _ _ _ Y); assumption. }
  destruct (lagrange s m centre x) as (y & Y & E); auto. rewrite !A, E by easy.
  replace (_ - _) with (taylor_sum s m (x - centre) centre - s O centre + s (S m) y * (x - centre) ^ S m) by ring.
  apply J.add_correct; [| apply J.mul_correct; [apply C; auto | now apply raise_sound]].
  clear - C Step. induction m; cbn [near_terms taylor_sum]; [rewrite Rminus_diag_eq by easy; apply I.fromZ_correct |].
  replace (_ - _) with (taylor_sum s m (x - centre) centre - s O centre + s (S m) centre * (x - centre) ^ S m) by ring.
  apply J.add_correct; [apply IHm; auto | apply J.mul_correct; [apply C; lia | now apply raise_sound]].
Qed.

End Series.
