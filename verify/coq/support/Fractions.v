(** A checker for the rule polynomial. As in verify/kernel/fractions.py, each term is a constant times powers of
    polynomial factors. The exporter lists the factors, and gives that form for each sum. *)

From Coq Require Import Reals List Bool Lra Lia.
From Bethe Require Import Polynomials Signs.
Import ListNotations.
Open Scope R_scope.

(** A list of powers runs along the list of factors, and goes on with zeros. *)
Definition fraction := (expr * list Z)%type.
Definition after_zeros (n : nat) (p : Z) (later : list Z) := repeat 0%Z n ++ p :: later.

Fixpoint powers_value env factors powers : R :=
  match factors with
  | [] => 1
  | f :: others => powerRZ (value env f) (hd 0%Z powers) * powers_value env others (tl powers)
  end.

Fixpoint no_pole env factors powers : Prop :=
  match factors with
  | [] => True
  | f :: others => ((hd 0 powers < 0)%Z -> value env f <> 0) /\ no_pole env others (tl powers)
  end.

Definition denotes env factors (a : fraction) (x : R) : Prop :=
  x = value env (fst a) * powers_value env factors (snd a) /\ no_pole env factors (snd a).

Fixpoint zip (op : Z -> Z -> Z) (factors : list expr) p q : list Z :=
  match factors with [] => [] | _ :: others => op (hd 0%Z p) (hd 0%Z q) :: zip op others (tl p) (tl q) end.

Lemma powers_add x m n : ((m < 0)%Z -> x <> 0) -> ((n < 0)%Z -> x <> 0) ->
  powerRZ x (m + n) = powerRZ x m * powerRZ x n.
Proof.
  intros M N. destruct (Z_lt_le_dec m 0), (Z_lt_le_dec n 0); try (apply powerRZ_add; tauto).
  now rewrite <- (Z2Nat.id m), <- (Z2Nat.id n), <- Nat2Z.inj_add, <- !pow_powerRZ, pow_add.
Qed.

Lemma denotes_whole env factors e : denotes env factors (e, []) (value env e).
Proof. unfold denotes. induction factors; simpl in *; [split; [ring | easy] | now rewrite Rmult_1_l]. Qed.

Definition multiply factors (a b : fraction) : fraction := (Mul (fst a) (fst b), zip Z.add factors (snd a) (snd b)).

Lemma multiply_sound env factors a b x y :
  denotes env factors a x -> denotes env factors b y -> denotes env factors (multiply factors a b) (x * y).
Proof.
  destruct a as [a p], b as [b q]. unfold denotes. simpl. intros [-> P] [-> Q].
  enough (powers_value env factors (zip Z.add factors p q) = powers_value env factors p * powers_value env factors q
          /\ no_pole env factors (zip Z.add factors p q)) as [-> N] by (split; [ring | easy]).
  revert p q P Q. induction factors; simpl; intros p q P Q; [split; [ring | easy] |].
  destruct P as [P0 P], Q as [Q0 Q], (IHfactors _ _ P Q) as [-> N]. rewrite powers_add by easy.
  repeat split; [ring | | easy]. intro. destruct (Z_lt_le_dec (hd 0%Z p) 0); [tauto | apply Q0; lia].
Qed.

Definition invert factors (a : fraction) : fraction := (Inv (fst a), zip Z.sub factors [] (snd a)).

Lemma invert_sound env factors a x : denotes env factors a x -> x <> 0 -> denotes env factors (invert factors a) (/ x).
Proof.
  destruct a as [a p]. unfold denotes. simpl. intros [-> _] [_ X]%Rmult_neq_0_reg.
  enough (powers_value env factors (zip Z.sub factors [] p) = / powers_value env factors p
          /\ no_pole env factors (zip Z.sub factors [] p)) as [-> N] by now rewrite Rinv_mult.
  revert p X. induction factors; simpl; intros p X; [now rewrite Rinv_1 |].
  apply Rmult_neq_0_reg in X as [X0 X]. destruct (IHfactors _ X) as [-> N]. rewrite Rinv_mult, powerRZ_neg'.
  repeat split; trivial. intros L E. rewrite E in X0. destruct (hd 0%Z p); try lia. apply X0, pow_i. lia.
Qed.

(** The product of the factors to the powers by which p exceeds q. *)
Fixpoint surplus factors p q : expr :=
  match factors with
  | [] => Int 1
  | f :: others =>
      let later := surplus others (tl p) (tl q) in
      match Z.to_nat (hd 0%Z p - hd 0%Z q) with O => later | n => Mul (Pow f n) later end
  end.

Lemma surplus_sound env factors : forall p q, no_pole env factors p -> no_pole env factors q ->
  let common := zip Z.min factors p q in
  powers_value env factors p = value env (surplus factors p q) * powers_value env factors common
  /\ no_pole env factors common.
Proof.
  induction factors as [| f others IH]; simpl; intros p q P Q; [split; [ring | easy] |].
  destruct P as [P0 P], Q as [Q0 Q], (IH _ _ P Q) as [-> N]. set (m := hd 0%Z p) in *. set (n := hd 0%Z q) in *.
  assert (M : (Z.min m n < 0)%Z -> value env f <> 0) by (destruct (Z.min_dec m n) as [-> | ->]; easy).
  repeat split; trivial. replace m with (Z.of_nat (Z.to_nat (m - n)) + Z.min m n)%Z at 1 by lia.
  rewrite powers_add, <- pow_powerRZ by (trivial; lia). destruct (Z.to_nat (m - n)); simpl; ring.
Qed.

Fixpoint is_nought (e : expr) := match e with Int 0 => true | Mul a b => is_nought a || is_nought b | _ => false end.

Lemma is_nought_sound env e : is_nought e = true -> value env e = 0.
Proof. induction e; try easy; [now destruct p |]. simpl. intros [->%IHe1 | ->%IHe2]%orb_prop; ring. Qed.

Definition add factors (a b : fraction) : fraction :=
  if is_nought (fst a) then b else if is_nought (fst b) then a else
  (Add (Mul (fst a) (surplus factors (snd a) (snd b))) (Mul (fst b) (surplus factors (snd b) (snd a))),
   zip Z.min factors (snd a) (snd b)).

Lemma add_sound env factors a b x y :
  denotes env factors a x -> denotes env factors b y -> denotes env factors (add factors a b) (x + y).
Proof.
  destruct a as [a p], b as [b q]. unfold denotes, add. simpl. intros [-> P] [-> Q].
  destruct (is_nought a) eqn:A; [rewrite (is_nought_sound _ _ A); simpl; split; [ring | easy] |].
  destruct (is_nought b) eqn:B; [rewrite (is_nought_sound _ _ B); simpl; split; [ring | easy] |].
  destruct (surplus_sound _ _ _ _ P Q) as [-> N], (surplus_sound _ _ _ _ Q P) as [-> _].
  replace (zip Z.min factors q p) with (zip Z.min factors p q); [simpl; split; [ring | easy] |].
  clear. revert p q. induction factors; simpl; intros; f_equal; auto using Z.min_comm.
Qed.

Fixpoint as_fraction factors (known : positive -> fraction) (e : expr) : fraction :=
  match e with
  | Atom n => known n
  | Add a b => add factors (as_fraction factors known a) (as_fraction factors known b)
  | Mul a b => multiply factors (as_fraction factors known a) (as_fraction factors known b)
  | Pow a n => Nat.iter n (multiply factors (as_fraction factors known a)) (Int 1, [])
  | _ => (e, [])
  end.

Definition all_denote env factors known := forall n : positive, denotes env factors (known n) (env n).

Lemma as_fraction_sound env factors known e :
  all_denote env factors known -> denotes env factors (as_fraction factors known e) (value env e).
Proof.
  intro K. induction e; try apply denotes_whole; simpl; auto using add_sound, multiply_sound.
  induction n; [apply (denotes_whole _ _ (Int 1)) | now apply multiply_sound].
Qed.

Fixpoint no_new_pole (factors : list expr) p q : bool :=
  match factors with
  | [] => true
  | _ :: others => ((hd 0 p <? 0) || (0 <=? hd 0 q))%Z && no_new_pole others (tl p) (tl q)
  end.

Definition agree factors (a b : fraction) : bool :=
  no_new_pole factors (snd a) (snd b) && same (fst (add factors (Mul (Int (-1)) (fst a), snd a) b)) (Int 0).

Lemma agree_sound env factors a b x : agree factors a b = true -> denotes env factors a x -> denotes env factors b x.
Proof.
  intros [N S]%andb_prop [-> P].
  assert (Q : no_pole env factors (snd b)).
  { clear S. revert N P. generalize (snd a) (snd b). induction factors; simpl; trivial.
    intros p q [N0 N]%andb_prop [P0 P]. split; [intro; apply P0; lia | eauto]. }
  destruct (add_sound env factors (Mul (Int (-1)) (fst a), snd a) b _ _ (conj eq_refl P) (conj eq_refl Q)) as [E _].
  rewrite (same_sound _ _ S) in E. simpl in E. split; [lra | easy].
Qed.

(** * A polynomial with the sign of a fraction *)

(** Why a factor's sign is known, if it is: by its form, or as a multiple of an earlier fact. *)
Inductive reason := Plainly | Earlier (fact : nat) (weight : expr).
Definition after_plain (n : nat) (r : reason) (later : list reason) := repeat Plainly n ++ r :: later.

Definition known_sign ranges facts f r : option Z :=
  match r with
  | Plainly => if entails (plain ranges f) Positive then Some 1%Z else None
  | Earlier n w =>
      if entails (snd (numbered facts n)) Positive && same (fst (numbered facts n)) (Mul w f) then
        if entails (constant_sign w) Positive then Some 1%Z
        else if entails (constant_sign (Sub (Int 0) w)) Positive then Some (-1)%Z else None
      else None
  end.

Lemma known_sign_sound env ranges facts f r : within ranges env -> all_true env facts ->
  match known_sign ranges facts f r with
  | Some s => s = 1%Z /\ 0 < value env f \/ s = (-1)%Z /\ value env f < 0
  | None => True
  end.
Proof.
  intros W F. destruct r as [| n w]; cbn [known_sign].
  - destruct entails eqn:E; trivial. generalize (entails_sound _ _ _ E (plain_sound _ _ f W)). auto.
  - destruct (_ && _) eqn:E; trivial. apply andb_prop in E as [A B].
    generalize (entails_sound _ _ _ A (numbered_sound _ _ n F)). rewrite (same_sound _ _ B). clear A. intro P.
    destruct entails eqn:C; [left | clear C; destruct entails eqn:C; [right | easy]];
      generalize (entails_sound _ _ _ C (constant_sign_sound env _)); simpl in *; split; trivial; nra.
Qed.

(** x and y have the same sign; or, if s does not tell positive from negative, they vanish together. *)
Definition is_ordered s := match s with Zero | Nonzero => false | _ => true end.
Definition like s x y := exists c, x = c * y /\ c <> 0 /\ (is_ordered s = true -> 0 < c).

Lemma like_mul s x y u v : like s x y -> like s u v -> like s (x * u) (y * v).
Proof.
  intros (c & -> & C & C') (d & -> & D & D'). exists (c * d).
  repeat split; [ring | | intro]; auto using Rmult_lt_0_compat.
Qed.

Definition reduced_power s (known : option Z) f (p : Z) : expr :=
  match known with
  | Some sign => Int (if Z.odd p then sign else 1)
  | None =>
      if (0 <? p)%Z then match s, Z.odd p with Nonzero, _ | _, true => f | _, _ => Pow f 2 end
      else if Z.odd p && is_ordered s then f else Int 1
  end.

Lemma power_parity x p : x <> 0 -> exists c, 0 < c /\ powerRZ x p = c * (if Z.odd p then x else 1).
Proof.
  intro X. exists (Rsqr (powerRZ x (Z.div2 p))). split; [now apply Rsqr_pos_lt, powerRZ_NOR |].
  rewrite (Z.div2_odd p) at 1. rewrite <- Z.add_diag, !powerRZ_add by easy. unfold Rsqr.
  destruct (Z.odd p); simpl; ring.
Qed.

Lemma reduced_power_sound env s known f p : ((p < 0)%Z -> value env f <> 0) -> p <> 0%Z ->
  match known with Some s => s = 1%Z /\ 0 < value env f \/ s = (-1)%Z /\ value env f < 0 | None => True end ->
  like s (powerRZ (value env f) p) (value env (reduced_power s known f p)).
Proof.
  intros P N K. unfold reduced_power. destruct (Req_dec (value env f) 0) as [E | X].
  - destruct known; [lra |]. destruct p; [easy | | now elim P]. exists 1. split; [| lra].
    simpl powerRZ. rewrite E, pow_i by lia. destruct s, (Z.odd _); simpl; rewrite E; ring.
  - destruct (power_parity _ p X) as (c & C & ->). set (x := value env f) in *. set (y := value env _).
    enough (Y : y <> 0 /\ (is_ordered s = true -> 0 < (if Z.odd p then x else 1) * y)).
    { set (z := if Z.odd p then x else 1) in *. assert (z <> 0) by (unfold z; destruct (Z.odd p); lra).
      destruct Y as [Y Y']. exists (c * (z * y) * / (y * y)). repeat split; [now field | | intro].
      - repeat apply Rmult_integral_contrapositive_currified; try apply Rinv_neq_0_compat; nra.
      - apply Rmult_lt_0_compat; [apply Rmult_lt_0_compat; auto | apply Rinv_0_lt_compat; nra]. }
    assert (0 < x * x) by nra. unfold y. destruct known.
    + destruct K as [[-> K] | [-> K]], (Z.odd p); simpl; lra.
    + destruct (0 <? p)%Z, s, (Z.odd p); simpl; fold x; split; try easy; lra.
Qed.

Fixpoint reduced ranges facts s factors powers reasons : expr :=
  match factors with
  | [] => Int 1
  | f :: others =>
      let later := reduced ranges facts s others (tl powers) (tl reasons) in
      if (hd 0 powers =? 0)%Z then later
      else Mul (reduced_power s (known_sign ranges facts f (hd Plainly reasons)) f (hd 0%Z powers)) later
  end.

Definition of_same_sign ranges facts factors s (a : fraction) reasons : signed :=
  let e := Mul (fst a) (reduced ranges facts s factors (snd a) reasons) in
  match s with Nonzero => (normal (Pow e 2), Positive) | _ => (normal e, s) end.

Lemma of_same_sign_sound env ranges facts factors s a reasons x :
  within ranges env -> all_true env facts -> denotes env factors a x ->
  true_at env (of_same_sign ranges facts factors s a reasons) <-> has s x.
Proof.
  intros W F [-> P]. unfold of_same_sign. set (e := reduced _ _ _ _ _ _).
  assert (L : like s (powers_value env factors (snd a)) (value env e)).
  { unfold e. clear e. revert reasons P. generalize (snd a).
    induction factors; simpl; intros p reasons P; [exists 1; lra |]. destruct P as [P0 P].
    destruct (Z.eqb_spec (hd 0%Z p) 0) as [-> | N]; [rewrite Rmult_1_l; auto |].
    apply like_mul; auto. apply reduced_power_sound; trivial. now apply known_sign_sound. }
  destruct L as (c & -> & C & C'). clearbody e.
  replace (_ * _) with (c * (value env (fst a) * value env e)) by ring.
  destruct s; unfold true_at; simpl; rewrite ?normal_sound; simpl; generalize (value env (fst a) * value env e);
    intro y; try specialize (C' eq_refl); try (split; nra).
  generalize (Rmult_integral_contrapositive_currified c y). split; intro; [assert (y <> 0) |]; nra.
Qed.

(** * The rule *)

(** Each step but the last takes a hypothesis or two. An atom that is not a variable of the polynomials is a term
    whose value a step gives. *)
Inductive steps :=
| Bound (n : positive) (r : range) (next : steps)
| Define (n : positive) (e constant : expr) (powers : list Z) (next : steps)
| Invert (n : positive) (e : expr) (next : steps)
| Assume (r : relation) (constant : expr) (powers : list Z) (reasons : list reason) (next : steps)
| Conclude (r : relation) (constant : expr) (powers : list Z) (reasons : list reason) (c : certificate).

Fixpoint meaning env (s : steps) : Prop :=
  match s with
  | Bound n r next => in_range r (env n) -> meaning env next
  | Define n e _ _ next => env n = value env e -> meaning env next
  | Invert n e next => env n = / value env e -> value env e <> 0 -> meaning env next
  | Assume r _ _ _ next => holds env r -> meaning env next
  | Conclude r _ _ _ _ => holds env r
  end.

Fixpoint check_steps factors ranges known facts (s : steps) : bool :=
  match s with
  | Bound n r next => check_steps factors (update ranges n r) known facts next
  | Define n e c p next =>
      agree factors (as_fraction factors known e) (c, p)
      && check_steps factors ranges (update known n (c, p)) facts next
  | Invert n e next =>
      check_steps factors ranges (update known n (invert factors (as_fraction factors known e))) facts next
  | Assume r c p reasons next =>
      agree factors (as_fraction factors known (fst (as_fact r))) (c, p)
      && check_steps factors ranges known
           (facts ++ [of_same_sign ranges facts factors (snd (as_fact r)) (c, p) reasons]) next
  | Conclude r c p reasons certificate =>
      agree factors (as_fraction factors known (fst (as_goal r))) (c, p)
      && check_sign ranges facts (of_same_sign ranges facts factors (snd (as_goal r)) (c, p) reasons) certificate
  end.

(** The first factors are the variables themselves. *)
Definition as_factor factors n : fraction :=
  let own := (Int 1, after_zeros (pred (Pos.to_nat n)) 1 []) in
  if agree factors (Atom n, []) own then own else (Atom n, []).

Definition check_polynomial variables sums s :=
  let factors := map (fun n => Atom (Pos.of_nat n)) (seq 1 variables) ++ sums in
  check_steps factors (fun _ => Anywhere) (as_factor factors) [] s.

Theorem polynomial_sound variables sums s : check_polynomial variables sums s = true -> forall env, meaning env s.
Proof.
  intros H env. revert H. unfold check_polynomial. set (factors := _ ++ sums).
  assert (W : within (fun _ => Anywhere) env) by easy.
  assert (K : all_denote env factors (as_factor factors)).
  { intro n. unfold as_factor.
    destruct agree eqn:A; [apply (agree_sound _ _ _ _ _ A) |]; apply (denotes_whole _ _ (Atom n)). }
  assert (F : all_true env []) by constructor.
  revert W K F. generalize (fun _ : positive => Anywhere) (as_factor factors) (@nil signed).
  induction s; intros ranges known facts W K F H; cbn [check_steps meaning] in *;
    try (apply andb_prop in H as [A H]; pose proof (agree_sound env _ _ _ _ A (as_fraction_sound _ _ _ _ K)) as D).
  - intro X. refine (IHs _ _ _ _ K F H). intro m. unfold update. now destruct (Pos.eqb_spec m n) as [-> |].
  - intro X. refine (IHs _ _ _ W _ F H). intro m. unfold update.
    destruct (Pos.eqb_spec m n) as [-> |]; [now rewrite X | apply K].
  - intros X N. refine (IHs _ _ _ W _ F H). intro m. unfold update.
    destruct (Pos.eqb_spec m n) as [-> |]; [rewrite X | apply K]. auto using invert_sound, as_fraction_sound.
  - intro X. refine (IHs _ _ _ W K _ H). apply one_more; trivial.
    apply (of_same_sign_sound _ _ _ _ _ _ _ _ W F D). now apply as_fact_sound.
  - apply as_goal_sound, (of_same_sign_sound _ _ _ _ _ _ reasons _ W F D). exact (check_sign_sound _ _ _ _ _ H W F).
Qed.
