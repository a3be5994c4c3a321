(** Expressions in atoms, their normal forms, and checkers for the rules rearrange, linear and exponentials.
    The arithmetic of polynomials is that of Coq's [lra], with rational coefficients of any size. *)

From Coq Require Import Reals Qreals List Lra Lia Env EnvRing.
From Bignums Require Import BigQ.
Open Scope R_scope.

Inductive expr :=
| Atom (n : positive)
| Int (p : Z)
| Ratio (p : Z) (q : positive)
| Big (c : bigQ)
| Add (a b : expr)
| Mul (a b : expr)
| Pow (a : expr) (n : nat)
| Inv (a : expr).

Definition Sub a b := Add a (Mul (Int (-1)) b).
Definition real (c : bigQ) : R := Q2R (BigQ.to_Q c).

Fixpoint value (env : positive -> R) (e : expr) : R :=
  match e with
  | Atom n => env n
  | Int p => IZR p
  | Ratio p q => IZR p / IZR (Zpos q)
  | Big c => real c
  | Add a b => value env a + value env b
  | Mul a b => value env a * value env b
  | Pow a n => value env a ^ n
  | Inv a => / value env a
  end.

(** The values of the atoms stand in a tree, where a number's bits are its path. *)
Definition leaf (x : R) (n : positive) : R := x.
Definition node (x : R) (even odd : positive -> R) (n : positive) : R :=
  match n with xH => x | xO m => even m | xI m => odd m end.

(** * Coefficients *)

Lemma real_add a b : real (BigQ.add_norm a b) = real a + real b.
Proof. unfold real. rewrite <- Q2R_plus. apply Qeq_eqR, BigQ.spec_add_norm. Qed.

Lemma real_mul a b : real (BigQ.mul_norm a b) = real a * real b.
Proof. unfold real. rewrite <- Q2R_mult. apply Qeq_eqR, BigQ.spec_mul_norm. Qed.

Lemma real_inv a : real (BigQ.inv_norm a) = / real a.
Proof.
  unfold real. rewrite (Qeq_eqR _ _ (BigQ.spec_inv_norm a)).
  destruct (Qeq_dec (BigQ.to_Q a) 0) as [E | E]; [| now apply Q2R_inv].
  rewrite (Qeq_eqR _ _ E), (Qeq_eqR (/ _) 0) by now rewrite E.
  now rewrite RMicromega.Q2R_0, Rinv_0.
Qed.

Definition of_Z (p : Z) : bigQ := BigQ.Qz (BigZ.of_Z p).

Lemma real_of_Z p : real (of_Z p) = IZR p.
Proof. unfold real, Q2R. simpl. rewrite BigZ.spec_of_Z. field. Qed.

Lemma real_0 : real BigQ.zero = 0. Proof. exact (real_of_Z 0). Qed.
Lemma real_1 : real BigQ.one = 1. Proof. exact (real_of_Z 1). Qed.

Lemma coefficients :
  ring_morph 0 1 Rplus Rmult Rminus Ropp eq
    BigQ.zero BigQ.one BigQ.add_norm BigQ.mul_norm BigQ.sub_norm BigQ.opp BigQ.eq_bool real.
Proof.
  split; intros; auto using real_0, real_1, real_add, real_mul; unfold real.
  - rewrite <- Q2R_minus. apply Qeq_eqR, BigQ.spec_sub_norm.
  - rewrite <- Q2R_opp. apply Qeq_eqR, BigQ.spec_opp.
  - apply Qeq_eqR, Qeq_bool_eq. now rewrite <- BigQ.spec_eq_bool.
Qed.

(** * Normal forms *)

Definition plus := Padd BigQ.zero BigQ.add_norm BigQ.eq_bool.
Definition times := Pmul BigQ.zero BigQ.one BigQ.add_norm BigQ.mul_norm BigQ.eq_bool.
Definition at_point := Pphi Rplus Rmult real.
Definition reals := Rth_ARth (Eqsth R) (Eq_ext Rplus Rmult Ropp) RTheory.

Lemma plus_sound env p q : at_point env (plus p q) = at_point env p + at_point env q.
Proof. apply (Padd_ok (Eqsth R) (Eq_ext _ _ _) reals coefficients). Qed.

Lemma times_sound env p q : at_point env (times p q) = at_point env p * at_point env q.
Proof. apply (Pmul_ok (Eqsth R) (Eq_ext _ _ _) reals coefficients). Qed.

Fixpoint power p n := match n with O => Pc BigQ.one | S m => times (power p m) p end.

Lemma power_sound env p n : at_point env (power p n) = at_point env p ^ n.
Proof. induction n; simpl; [apply real_1 | rewrite times_sound, IHn; ring]. Qed.

(** Only a constant can be inverted. *)
Fixpoint expand (e : expr) : option (Pol bigQ) :=
  match e with
  | Atom n => Some (mk_X BigQ.zero BigQ.one n)
  | Int p => Some (Pc (of_Z p))
  | Ratio p q => Some (Pc (BigQ.mul_norm (of_Z p) (BigQ.inv_norm (of_Z (Zpos q)))))
  | Big c => Some (Pc c)
  | Add a b => match expand a, expand b with Some p, Some q => Some (plus p q) | _, _ => None end
  | Mul a b => match expand a, expand b with Some p, Some q => Some (times p q) | _, _ => None end
  | Pow a n => match expand a with Some p => Some (power p n) | _ => None end
  | Inv a => match expand a with Some (Pc c) => Some (Pc (BigQ.inv_norm c)) | _ => None end
  end.

Lemma expand_sound env e : match expand e with Some p => at_point env p = value env e | None => True end.
Proof.
  induction e; cbn [expand value].
  - symmetry. apply (mkX_ok (Eqsth R) (Eq_ext _ _ _) reals coefficients).
  - apply real_of_Z.
  - cbn [at_point Pphi]. now rewrite real_mul, real_inv, !real_of_Z.
  - reflexivity.
  - destruct (expand e1), (expand e2); trivial. rewrite plus_sound. congruence.
  - destruct (expand e1), (expand e2); trivial. rewrite times_sound. congruence.
  - destruct (expand e); trivial. rewrite power_sound. congruence.
  - destruct (expand e) as [[] |]; trivial. rewrite <- IHe. apply real_inv.
Qed.

Fixpoint horner (first : positive) (p : Pol bigQ) : expr :=
  match p with
  | Pc c => Big c
  | Pinj j q => horner (first + j) q
  | PX p i q => Add (Mul (horner first p) (Pow (Atom first) (Pos.to_nat i))) (horner (first + 1) q)
  end.

Lemma horner_sound env p : forall first shifted,
  (forall n, shifted n = env (Pos.pred (n + first))) -> value env (horner first p) = at_point shifted p.
Proof.
  induction p; intros first shifted H; simpl; trivial.
  - apply IHp. intro. unfold jump. rewrite H. f_equal. lia.
  - rewrite (IHp1 _ _ H), (IHp2 _ (Env.tail shifted)).
    + unfold Env.hd, Env.nth. rewrite H. replace (Pos.pred (1 + first)) with first by lia.
      do 2 f_equal. rewrite <- positive_N_nat. apply (rpow_pow_N R_power_theory _ (Npos p2)).
    + intro. unfold Env.tail, jump. rewrite H. f_equal. lia.
Qed.

Definition normal (e : expr) : expr := match expand e with Some p => horner 1 p | None => e end.

Lemma normal_sound env e : value env (normal e) = value env e.
Proof.
  unfold normal. generalize (expand_sound env e). destruct (expand e); trivial.
  intros <-. apply horner_sound. intro. f_equal. lia.
Qed.

(** * Signs *)

Inductive sign := Zero | Positive | Nonnegative | Nonzero | Unknown.

Definition has (s : sign) (x : R) : Prop :=
  match s with Zero => x = 0 | Positive => 0 < x | Nonnegative => 0 <= x | Nonzero => x <> 0 | Unknown => True end.

Definition sign_add s t :=
  match s, t with
  | Zero, u | u, Zero => u
  | Nonnegative, Nonnegative => Nonnegative
  | Positive, (Positive | Nonnegative) | Nonnegative, Positive => Positive
  | _, _ => Unknown
  end.

Definition sign_mul s t :=
  match s, t with
  | Zero, _ | _, Zero => Zero
  | Positive, u | u, Positive => u
  | Nonnegative, Nonnegative => Nonnegative
  | Nonzero, Nonzero => Nonzero
  | _, _ => Unknown
  end.

Definition entails s t :=
  match s, t with
  | Zero, (Zero | Nonnegative) | Positive, (Positive | Nonnegative | Nonzero) => true
  | Nonnegative, Nonnegative | Nonzero, Nonzero | _, Unknown => true
  | _, _ => false
  end.

Lemma sign_add_sound s t x y : has s x -> has t y -> has (sign_add s t) (x + y).
Proof. destruct s, t; simpl; trivial; lra. Qed.

Lemma sign_mul_sound s t x y : has s x -> has t y -> has (sign_mul s t) (x * y).
Proof. destruct s, t; simpl; trivial; intros; try (apply Rmult_integral_contrapositive_currified; lra); nra. Qed.

Lemma entails_sound s t x : entails s t = true -> has s x -> has t x.
Proof. destruct s, t; simpl; try easy; lra. Qed.

Definition constant_sign (e : expr) : sign :=
  match expand e with
  | Some (Pc c) => match BigQ.compare c BigQ.zero with Eq => Zero | Gt => Positive | Lt => Nonzero end
  | _ => Unknown
  end.

Lemma constant_sign_sound env e : has (constant_sign e) (value env e).
Proof.
  unfold constant_sign. generalize (expand_sound env e). destruct (expand e) as [[b | |] |]; try easy.
  intros <-. rewrite BigQ.spec_compare. generalize real_0. simpl at_point. unfold real.
  destruct (Qcompare_spec (BigQ.to_Q b) (BigQ.to_Q BigQ.zero)) as [H | H | H];
    [apply Qeq_eqR in H | apply Qlt_Rlt in H ..]; unfold has; lra.
Qed.

Definition same (a b : expr) : bool := entails (constant_sign (Sub a b)) Zero.

Theorem same_sound a b : same a b = true -> forall env, value env a = value env b.
Proof. intros H env. generalize (entails_sound _ _ _ H (constant_sign_sound env _)). simpl. lra. Qed.

(** * Relations *)

Inductive relation :=
| Equal (a b : expr) | Less (a b : expr) | AtMost (a b : expr) | Greater (a b : expr) | AtLeast (a b : expr)
| Not (r : relation) | Absurd.

Fixpoint holds env (r : relation) : Prop :=
  match r with
  | Equal a b => value env a = value env b
  | Less a b => value env a < value env b
  | AtMost a b => value env a <= value env b
  | Greater a b => value env a > value env b
  | AtLeast a b => value env a >= value env b
  | Not r => ~ holds env r
  | Absurd => False
  end.

Definition signed := (expr * sign)%type.
Definition true_at env (f : signed) : Prop := has (snd f) (value env (fst f)).

(** A relation as the sign of its larger side less its smaller side. *)
Definition gap (r : relation) : option signed :=
  match r with
  | Equal a b => Some (Sub a b, Zero)
  | Not (Equal a b) => Some (Sub a b, Nonzero)
  | Less b a | Greater a b | Not (AtMost a b) | Not (AtLeast b a) => Some (Sub a b, Positive)
  | AtMost b a | AtLeast a b | Not (Less a b) | Not (Greater b a) => Some (Sub a b, Nonnegative)
  | Absurd => Some (Int 0, Positive)
  | _ => None
  end.

Definition as_fact r := match gap r with Some f => f | None => (Int 0, Unknown) end.
Definition as_goal r := match gap r with Some f => f | None => (Int 0, Positive) end.

Lemma as_fact_sound env r : holds env r -> true_at env (as_fact r).
Proof. destruct r as [| | | | | [] |]; unfold true_at; simpl; trivial; lra. Qed.

Lemma as_goal_sound env r : true_at env (as_goal r) -> holds env r.
Proof. destruct r as [| | | | | [] |]; unfold true_at; simpl; lra. Qed.

Definition signed_add (f g : signed) : signed := (Add (fst f) (fst g), sign_add (snd f) (snd g)).
Definition signed_mul (f g : signed) : signed := (Mul (fst f) (fst g), sign_mul (snd f) (snd g)).

(** * The rule linear *)

Inductive weighted := Done | Weigh (weight : expr) (fact : relation) (others : weighted).

Fixpoint from_facts env facts (goal : Prop) : Prop :=
  match facts with Done => goal | Weigh _ r others => holds env r -> from_facts env others goal end.

Fixpoint check_rest (goal taken : signed) facts : bool :=
  match facts with
  | Done => entails (sign_add (snd taken) (constant_sign (Sub (fst goal) (fst taken)))) (snd goal)
  | Weigh w r others => check_rest goal (signed_add taken (signed_mul (w, constant_sign w) (as_fact r))) others
  end.

Definition check_linear goal facts := check_rest (as_goal goal) (Int 0, Zero) facts.

Theorem linear_sound goal facts : check_linear goal facts = true -> forall env, from_facts env facts (holds env goal).
Proof.
  intros H env. revert H. unfold check_linear.
  assert (T : true_at env (Int 0, Zero)) by reflexivity. revert T. generalize (Int 0, Zero).
  induction facts; intros taken T H; cbn [check_rest from_facts] in *.
  - apply as_goal_sound, (entails_sound _ _ _ H).
    replace (value env _) with (value env (fst taken) + value env (Sub (fst (as_goal goal)) (fst taken)))
      by (simpl; ring).
    apply sign_add_sound; [exact T | apply constant_sign_sound].
  - intro F. refine (IHfacts _ _ H).
    apply sign_add_sound, sign_mul_sound; [exact T | apply constant_sign_sound | now apply as_fact_sound].
Qed.

(** * The rule exponentials *)

Inductive multiples := NoPart | Part (n : Z) (e : expr) (earlier : multiples).

Definition raised (x : R) (n : Z) : R :=
  match n with 1%Z => x | Zneg p => (/ x) ^ Pos.to_nat p | _ => x ^ Z.to_nat n end.

Fixpoint exp_product env parts : R :=
  match parts with
  | NoPart => 1
  | Part n e NoPart => raised (exp (value env e)) n
  | Part n e earlier => exp_product env earlier * raised (exp (value env e)) n
  end.

Fixpoint exponent parts : expr :=
  match parts with NoPart => Int 0 | Part n e earlier => Add (exponent earlier) (Mul (Int n) e) end.

Lemma exp_power x n : exp x ^ n = exp (INR n * x).
Proof. rewrite <- Rpower_pow by apply exp_pos. unfold Rpower. now rewrite ln_exp. Qed.

Lemma raised_exp x n : raised (exp x) n = exp (IZR n * x).
Proof.
  destruct n as [| p | p].
  - now rewrite Rmult_0_l, exp_0.
  - transitivity (exp x ^ Pos.to_nat p); [destruct p; trivial; simpl; ring |].
    now rewrite exp_power, INR_IPR.
  - simpl. rewrite <- exp_Ropp, exp_power, INR_IPR. f_equal. unfold IZR. ring.
Qed.

Definition check_exponentials e parts := same e (exponent parts).

Theorem exponentials_sound e parts :
  check_exponentials e parts = true -> forall env, exp (value env e) = exp_product env parts.
Proof.
  intros H env. rewrite (same_sound _ _ H). clear H.
  induction parts; [apply exp_0 |]. cbn [exponent value]. rewrite exp_plus, IHparts, <- raised_exp.
  destruct parts; [apply Rmult_1_l | reflexivity].
Qed.
