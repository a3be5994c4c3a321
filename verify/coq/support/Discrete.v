(** Integers, counts, sums, binomial coefficients and elementary symmetric polynomials; and the rule write_out. *)

From Coq Require Import Reals List Bool Permutation ClassicalEpsilon Lra Lia.
From Bethe Require Import Model.
Open Scope R_scope.

Lemma If_true (P : Prop) x y : P -> If P x y = x.
Proof. unfold If. now destruct excluded_middle_informative. Qed.

Lemma If_false (P : Prop) x y : ~ P -> If P x y = y.
Proof. unfold If. now destruct excluded_middle_informative. Qed.

Lemma choose_spec (P : R -> Prop) x : P x -> P (choose P).
Proof. intro. unfold choose. apply epsilon_spec. eauto. Qed.

Lemma count_spec P n : counts P n -> count P = n.
Proof.
  intro H. unfold count. rewrite If_true by eauto.
  destruct (choose_spec _ _ H) as (l & L & A & ->), H as (m & M & B & ->).
  apply f_equal, Permutation_length, NoDup_Permutation; trivial. intro. now rewrite A, B.
Qed.

(** * Integers *)

Lemma integer_number n : integer (IZR n). Proof. now exists n. Qed.
Lemma integer_floor x : integer (floor x). Proof. apply integer_number. Qed.

Lemma integer_add x y : integer x -> integer y -> integer (x + y).
Proof. intros [m ->] [n ->]. rewrite <- plus_IZR. apply integer_number. Qed.

Lemma integer_mul x y : integer x -> integer y -> integer (x * y).
Proof. intros [m ->] [n ->]. rewrite <- mult_IZR. apply integer_number. Qed.

Lemma integer_power x n : integer x -> integer (x ^ n).
Proof. intros [m ->]. rewrite pow_IZR. apply integer_number. Qed.

(** Restate the hypotheses about integers in Z. *)
Ltac to_Z :=
  repeat match goal with H : integer ?x |- _ => destruct H as [? ->] end;
  repeat match goal with H : _ /\ _ |- _ => destruct H end;
  unfold Rgt in *; rewrite <- ?plus_IZR, <- ?minus_IZR in *;
  repeat match goal with
         | H : IZR _ >= IZR _ |- _ => apply Rge_le in H
         | H : IZR _ <= IZR _ |- _ => apply le_IZR in H
         | H : IZR _ < IZR _ |- _ => apply lt_IZR in H
         end.

Lemma Int_part_spec x n : IZR n <= x < IZR n + 1 -> Int_part x = n.
Proof. intro. unfold Int_part. rewrite <- (tech_up x (n + 1)); [lia | rewrite plus_IZR; lra ..]. Qed.

Lemma Int_part_IZR n : Int_part (IZR n) = n.
Proof. apply Int_part_spec. lra. Qed.

Lemma natural_IZR n : natural (IZR n) <-> (0 <= n)%Z.
Proof. split; [now intros [_ H%le_IZR] | split; [apply integer_number | now apply IZR_le]]. Qed.

(** * Sums *)

Lemma sum_IZR a b f : sum (IZR a) (IZR b) f = sum_from a (Z.to_nat (b - a + 1)) f.
Proof. unfold sum. now rewrite <- opp_IZR, !Int_part_IZR, Z.opp_involutive. Qed.

Lemma sum_from_first a n f : sum_from a (S n) f = f (IZR a) + sum_from (a + 1) n f.
Proof.
  induction n; [simpl; rewrite Z.add_0_r; ring |]. cbn [sum_from] in *. rewrite IHn, Rplus_assoc. do 4 f_equal. lia.
Qed.

(** Induction over the terms of a sum. *)
Lemma sum_induction x y (P : ((R -> R) -> R) -> Prop) :
  P (fun _ => 0) -> (forall s i, integer i -> x <= i <= y -> P s -> P (fun f => s f + f i)) -> P (sum x y).
Proof.
  intros Empty More. unfold sum. set (a := (- Int_part (- x))%Z).
  enough (forall n, (n <= Z.to_nat (Int_part y - a + 1))%nat -> P (sum_from a n)) as H by now apply H.
  induction n; intro N; [exact Empty |]. apply (More (sum_from a n)); [apply integer_number | | apply IHn; lia].
  assert (IZR a <= IZR (a + Z.of_nat n) <= IZR (Int_part y)) by (split; apply IZR_le; lia).
  generalize (base_Int_part y) (base_Int_part (- x)) (opp_IZR (Int_part (- x))). fold a. lra.
Qed.

(** * Factorials and binomial coefficients *)

Lemma factorial_IZR n : (0 <= n)%Z -> factorial (IZR n) = INR (fact (Z.to_nat n)).
Proof. intro. unfold factorial, to_nat. now rewrite If_true, Int_part_IZR by now apply natural_IZR. Qed.

Lemma factorial_positive n : (0 <= n)%Z -> 0 < factorial (IZR n).
Proof. intro. rewrite factorial_IZR by easy. apply INR_fact_lt_0. Qed.

Lemma factorial_previous n : (0 < n)%Z -> factorial (IZR n) = IZR n * factorial (IZR (n - 1)).
Proof.
  intro. rewrite !factorial_IZR by lia. replace (Z.to_nat n) with (S (Z.to_nat (n - 1))) by lia.
  rewrite fact_simpl, mult_INR, INR_IZR_INZ. do 2 f_equal. lia.
Qed.

Lemma binomial_IZR n i : (0 <= i <= n)%Z ->
  binomial (IZR n) (IZR i) = factorial (IZR n) / (factorial (IZR i) * factorial (IZR (n - i))).
Proof. intro. unfold binomial. rewrite <- minus_IZR. apply If_true. rewrite !natural_IZR. lia. Qed.

(** * Elementary symmetric polynomials *)

Definition e i n f := elementary (IZR i) (IZR n) f.

Lemma e_natural i n f : (0 <= i)%Z -> (0 <= n)%Z -> e i n f = symmetric_polynomial (Z.to_nat i) (Z.to_nat n) f.
Proof. intros. unfold e, elementary, to_nat. now rewrite If_true, !Int_part_IZR by now rewrite !natural_IZR. Qed.

Lemma e_first n f : (0 <= n)%Z -> e 0 n f = 1.
Proof. intro. rewrite e_natural by easy. now destruct (Z.to_nat n). Qed.

Lemma e_outside i n f : (i < 0 \/ n < i)%Z -> e i n f = 0.
Proof.
  intro H. destruct (classic (0 <= i /\ 0 <= n)%Z); [| apply If_false; now rewrite !natural_IZR].
  rewrite e_natural by easy. assert (L : (Z.to_nat n < Z.to_nat i)%nat) by lia. revert L. generalize (Z.to_nat i).
  induction (Z.to_nat n) as [| m IH]; intros [| j] L; try easy. cbn [symmetric_polynomial]. rewrite !IH by lia. ring.
Qed.

Lemma e_last i n f : (0 < n)%Z -> e i n f = e i (n - 1) f + f (IZR n) * e (i - 1) (n - 1) f.
Proof.
  intro. destruct (Z.lt_total i 0) as [? | [-> | ?]].
  - rewrite !e_outside by lia. ring.
  - rewrite !e_first, e_outside by lia. ring.
  - rewrite !e_natural by lia. replace (Z.to_nat n) with (S (Z.to_nat (n - 1))) by lia.
    replace (Z.to_nat i) with (S (Z.to_nat (i - 1))) by lia. cbn [symmetric_polynomial].
    rewrite INR_IZR_INZ. do 4 f_equal. lia.
Qed.

(** * The rule write_out *)

Lemma floor_whole n : floor (IZR n) = IZR n.
Proof. unfold floor. now rewrite Int_part_IZR. Qed.

Definition check_floor p q n := ((n * Zpos q <=? p) && (p <? (n + 1) * Zpos q))%Z.

Lemma floor_sound p q n : check_floor p q n = true -> floor (IZR p / IZR (Zpos q)) = IZR n.
Proof.
  intros [A%Z.leb_le%IZR_le B%Z.ltb_lt%IZR_lt]%andb_prop. rewrite mult_IZR, ?plus_IZR in *.
  assert (0 < IZR (Zpos q)) by now apply IZR_lt. assert (IZR p = IZR p / IZR (Zpos q) * IZR (Zpos q)) by (field; lra).
  apply (f_equal IZR), Int_part_spec. nra.
Qed.

Fixpoint fact_Z (n : nat) : Z := match n with O => 1 | S m => Z.of_nat n * fact_Z m end.
Definition factorial_Z n := fact_Z (Z.to_nat n).

Lemma factorial_computed n : (0 <= n)%Z -> factorial (IZR n) = IZR (factorial_Z n).
Proof.
  intro. rewrite factorial_IZR, INR_IZR_INZ by easy. f_equal. unfold factorial_Z.
  induction (Z.to_nat n) as [| m IH]; trivial. now rewrite fact_simpl, Nat2Z.inj_mul, IH.
Qed.

Definition check_factorial n v := ((0 <=? n) && (factorial_Z n =? v))%Z.

Lemma factorial_sound n v : check_factorial n v = true -> factorial (IZR n) = IZR v.
Proof. intros [N%Z.leb_le <-%Z.eqb_eq]%andb_prop. now apply factorial_computed. Qed.

Definition check_binomial n i v :=
  ((0 <=? i) && (i <=? n) && (factorial_Z n =? v * factorial_Z i * factorial_Z (n - i)))%Z.

Lemma binomial_sound n i v : check_binomial n i v = true -> binomial (IZR n) (IZR i) = IZR v.
Proof.
  intros [[A%Z.leb_le B%Z.leb_le]%andb_prop E%Z.eqb_eq]%andb_prop.
  rewrite binomial_IZR, (factorial_computed n), E, !mult_IZR, <- !factorial_computed by lia.
  field. split; apply Rgt_not_eq, factorial_positive; lia.
Qed.

Fixpoint sum_on (first : Z) (more : nat) (f : R -> R) (so_far : R) : R :=
  match more with O => so_far | S n => sum_on (first + 1) n f (so_far + f (IZR first)) end.

Lemma sum_written a b f :
  sum (IZR a) (IZR b) f = match Z.to_nat (b - a + 1) with O => 0 | S n => sum_on (a + 1) n f (f (IZR a)) end.
Proof.
  rewrite sum_IZR. destruct (Z.to_nat _); trivial. rewrite sum_from_first. generalize (f (IZR a)) (a + 1)%Z.
  induction n; intros; [apply Rplus_0_r |]. cbn [sum_on]. rewrite sum_from_first, <- IHn. ring.
Qed.

Lemma elementary_one n f : (0 <=? n)%Z = true -> e 0 n f = 1.
Proof. intro. apply e_first. lia. Qed.

Lemma elementary_top n f low : e (Zpos n - 1) (Zpos n - 1) f = low -> e (Zpos n) (Zpos n) f = f (IZR (Zpos n)) * low.
Proof. intros <-. rewrite e_last, (e_outside (Zpos n)) by lia. ring. Qed.

Lemma elementary_inner i n f high low :
  e i (Zpos n - 1) f = high -> e (i - 1) (Zpos n - 1) f = low -> e i (Zpos n) f = high + f (IZR (Zpos n)) * low.
Proof. intros <- <-. now apply e_last. Qed.
