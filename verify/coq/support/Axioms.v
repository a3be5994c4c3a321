(** A proof of each axiom of the kernel. The statements, in Stated.v, are generated from the kernel's own list. *)

From Coq Require Import Reals List Classical Lra Lia.
From Coquelicot Require Import Rcomplements Hierarchy Derive.
From Bethe Require Import Model Stated Discrete Newton Calculus.
Open Scope R_scope.

Ltac start := red; intros.

(** * Order, integers and choice *)

Lemma antisymmetry_holds : antisymmetry_axiom.
Proof. start. lra. Qed.

Lemma discreteness_holds : discreteness_axiom.
Proof. start. to_Z. apply IZR_le. lia. Qed.

Lemma induction_holds : induction_axiom.
Proof.
  intros P x [a ->] [Step A%Rge_le%le_IZR]. pattern a. apply Wf_Z.Zlt_0_ind; trivial. intros n IH N.
  apply Step; [apply integer_number |]. split; [now apply Rle_ge, IZR_le |]. intros. to_Z. now apply IH.
Qed.

Lemma floor_holds : floor_axiom.
Proof. intro x. unfold floor. generalize (base_Int_part x). lra. Qed.

Lemma if_true_holds : if_true_axiom.
Proof. exact If_true. Qed.

Lemma if_false_holds : if_false_axiom.
Proof. exact If_false. Qed.

Lemma choice_holds : choice_axiom.
Proof. exact choose_spec. Qed.

Lemma count_none_holds : count_none_axiom.
Proof. intros P H. apply count_spec. exists nil. repeat split; [constructor | easy | apply H]. Qed.

Lemma count_one_more_holds : count_one_more_axiom.
Proof.
  intros P x [X H]. set (Others := fun y => _) in *.
  destruct (classic (exists n, counts Others n)) as [[n C] | N];
    [| unfold count in H; rewrite If_false in H; [lra | easy]].
  rewrite (count_spec _ _ C). destruct C as (l & L & Same & ->). apply count_spec. exists (x :: l).
  split; [constructor; trivial; rewrite Same; now intros [] |]. split; [| symmetry; apply S_INR].
  intro y. simpl. rewrite Same. unfold Others. destruct (Req_dec x y) as [<- | ?]; intuition congruence.
Qed.

(** * Functions *)

Lemma inverse_zero_holds : inverse_zero_axiom.
Proof. exact Rinv_0. Qed.

Lemma exp_positive_holds : exp_positive_axiom.
Proof. exact exp_pos. Qed.

Lemma exp_rises_holds : exp_rises_axiom.
Proof. exact exp_increasing. Qed.

Lemma log_exp_holds : log_exp_axiom.
Proof. exact ln_exp. Qed.

Lemma exp_log_holds : exp_log_axiom.
Proof. exact exp_ln. Qed.

Lemma log_outside_holds : log_outside_axiom.
Proof. start. unfold ln. destruct Rlt_dec; [exfalso; lra | trivial]. Qed.

Lemma sqrt_sign_holds : sqrt_sign_axiom.
Proof. start. apply Rle_ge, sqrt_pos. Qed.

Lemma sqrt_square_holds : sqrt_square_axiom.
Proof. start. apply pow2_sqrt. lra. Qed.

Lemma sin_add_holds : sin_add_axiom.
Proof. exact sin_plus. Qed.

Lemma cos_add_holds : cos_add_axiom.
Proof. exact cos_plus. Qed.

Lemma pythagoras_holds : pythagoras_axiom.
Proof. intro x. rewrite <- !Rsqr_pow2. apply sin2_cos2. Qed.

Lemma quarter_turn_holds : quarter_turn_axiom.
Proof. exact (conj sin_PI2 cos_PI2). Qed.

Lemma atan_holds : atan_axiom.
Proof.
  intro x. destruct (atan_bound x). assert (0 < cos (atan x)) by (apply cos_gt_0; lra).
  repeat split; trivial. rewrite <- (tan_atan x) at 2. unfold tan. field. lra.
Qed.

(** * Finite sums *)

Lemma sum_empty_holds : sum_empty_axiom.
Proof. start. to_Z. rewrite sum_IZR. now replace (Z.to_nat _) with O by lia. Qed.

Lemma sum_last_holds : sum_last_axiom.
Proof.
  intros x y f [a ->] [b ->] H. to_Z. rewrite !sum_IZR.
  replace (Z.to_nat (b - a + 1)) with (S (Z.to_nat (b - 1 - a + 1))) by lia. simpl. do 3 f_equal. lia.
Qed.

Lemma sum_shift_holds : sum_shift_axiom.
Proof.
  intros x y f z [a ->] [b ->] [m ->]. to_Z. rewrite !sum_IZR. replace (b + m - (a + m))%Z with (b - a)%Z by lia.
  induction (Z.to_nat _); simpl; trivial. rewrite IHn, <- minus_IZR. do 3 f_equal. lia.
Qed.

Lemma sum_reverse_holds : sum_reverse_axiom.
Proof.
  intros x y f [a ->] [b ->]. rewrite <- plus_IZR, !sum_IZR.
  enough (H : forall n c, (c + Z.of_nat n = b + 1)%Z -> sum_from c n f = sum_from a n (fun i => f (IZR (a + b) - i))).
  { destruct (Z_lt_le_dec b a); [now replace (Z.to_nat _) with O by lia | apply H; lia]. }
  induction n; intros c C; trivial. rewrite sum_from_first, IHn, Rplus_comm by lia.
  simpl. rewrite <- minus_IZR. do 3 f_equal. lia.
Qed.

Lemma sum_linear_holds : sum_linear_axiom.
Proof. intros f g x y z. pattern (sum x y). apply sum_induction; intros; lra. Qed.

Lemma sum_congruent_holds : sum_congruent_axiom.
Proof. intros f g x y H. pattern (sum x y). apply sum_induction; intros; f_equal; auto. Qed.

Lemma sum_nonnegative_holds : sum_nonnegative_axiom.
Proof. intros f x y H. pattern (sum x y). apply sum_induction; [lra |]. intros s i I B. generalize (H i I B). lra. Qed.

(** * Binomial coefficients and elementary symmetric polynomials *)

Lemma factorial_next_holds : factorial_next_axiom.
Proof. start. to_Z. now rewrite factorial_previous, Z.add_simpl_r by lia. Qed.

Lemma binomial_holds : binomial_axiom.
Proof. start. to_Z. rewrite binomial_IZR by lia. field. split; apply Rgt_not_eq, factorial_positive; lia. Qed.

Lemma binomial_outside_holds : binomial_outside_axiom.
Proof. start. apply If_false. unfold natural. lra. Qed.

Lemma binomial_theorem_holds : binomial_theorem_axiom.
Proof.
  intros y x [z ->] N%Rge_le%le_IZR. destruct (Z_of_nat_complete _ N) as [n ->].
  assert (Power : forall m u, 0 < u -> exp (IZR (Z.of_nat m) * ln u) = u ^ m).
  { intros. rewrite <- INR_IZR_INZ. now apply Rpower_pow. }
  rewrite Power, Binomial.binomial, sum_IZR by (generalize (exp_pos x); lra). replace (Z.to_nat _) with (S n) by lia.
  set (f := fun i : R => _). transitivity (sum_f_R0 (fun i => f (IZR (Z.of_nat i))) n).
  - clearbody f. clear. induction n; [apply Rplus_0_l |]. now rewrite tech5, <- IHn.
  - apply sum_eq. intros i I. unfold f, Binomial.C.
    rewrite pow1, Rmult_1_r, <- (Power i), ln_exp, binomial_IZR, <- Nat2Z.inj_sub, !factorial_IZR, !Nat2Z.id;
      trivial using exp_pos; lia.
Qed.

Lemma elementary_first_holds : elementary_first_axiom.
Proof. start. to_Z. now apply e_first. Qed.

Lemma elementary_outside_holds : elementary_outside_axiom.
Proof. intros f i n I N [H | H]; to_Z; apply e_outside; lia. Qed.

Lemma elementary_last_holds : elementary_last_axiom.
Proof. start. to_Z. apply e_last. lia. Qed.

Lemma elementary_congruent_holds : elementary_congruent_axiom.
Proof.
  intros f g y x [n ->] H. unfold elementary. f_equal. generalize (to_nat x). unfold to_nat. rewrite Int_part_IZR.
  enough (A : forall m, (m <= Z.to_nat n)%nat ->
    forall i, symmetric_polynomial i m f = symmetric_polynomial i m g) by auto.
  induction m; intros M [| i]; trivial. cbn [symmetric_polynomial]. rewrite !IHm, INR_IZR_INZ by lia.
  rewrite H; trivial using integer_number. split; [apply Rle_ge |]; apply IZR_le; lia.
Qed.

Lemma newton_holds : newton_axiom.
Proof.
  start. to_Z. apply Rle_ge, newton_inequality; [lia |]. intros j J.
  match goal with H : forall j, _ |- _ => apply H end; [apply integer_number |].
  split; [apply Rle_ge |]; apply IZR_le; lia.
Qed.

(** * Calculus *)

Lemma continuity_holds : continuity_axiom.
Proof. intros f x [D P]. exact (stays_positive _ _ _ (rate_Derive _ _ D) P). Qed.

Lemma intermediate_value_holds : intermediate_value_axiom.
Proof.
  intros f x y (L & D & X & Y). apply NNPP. intro N. enough (- f y <= 0) by (apply N; exists y; lra).
  apply (stays_below (fun z => - f z) (fun z => - Derive f z) x); try lra.
  - auto using rate_opp, rate_Derive.
  - intros z ? ?. elim N. exists z. lra.
Qed.

Lemma mean_value_holds : mean_value_axiom.
Proof.
  intros f x y [L D]. destruct (MVT_cor2 f (Derive f) x y L) as [z H]; [| now exists z].
  intros. now apply rate_Derive, D.
Qed.

Lemma falling_through_zeros_holds : falling_through_zeros_axiom.
Proof.
  intros f x y (L & D & X & Z).
  assert (Below : forall w, x <= w <= y -> f w <= 0).
  { intros. apply (stays_below f (Derive f) x); try lra; intros; [apply rate_Derive, D | apply Z]; lra. }
  destruct (Below y) as [| E]; [lra | easy |].
  destruct (falls_through _ _ _ (rate_Derive y f (D y ltac:(lra))) (Z y ltac:(lra))) as (d & ? & Near).
  destruct (small_step d (y - x)) as [h ?]; try lra.
  generalize (Near (- h) ltac:(lra) ltac:(lra)) (Below (y + - h) ltac:(lra)). nra.
Qed.

Lemma derivative_local_holds : derivative_local_axiom.
Proof.
  intros f g u v x (U & V & E & D). apply rate_found, (derivable_pt_lim_locally_ext g f x u v); auto.
  - intros. symmetry. auto.
  - now apply rate_Derive.
Qed.

Lemma derivative_from_right_holds : derivative_from_right_axiom.
Proof.
  intros f g v x (V & E & F%rate_Derive & G%rate_Derive).
  enough (0 <= Derive f x + - Derive g x /\ 0 <= Derive g x + - Derive f x) by lra.
  split; [apply (constant_on_right _ _ _ _ V (rate_add _ _ _ _ _ F (rate_opp _ _ _ G)))
         | apply (constant_on_right _ _ _ _ V (rate_add _ _ _ _ _ G (rate_opp _ _ _ F)))];
    intros y Y; rewrite (E y Y); ring.
Qed.
