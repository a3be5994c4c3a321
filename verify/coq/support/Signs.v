(** A checker for the certificates of a polynomial's sign, which docs/kernel.md describes. *)

From Coq Require Import Reals List Bool Lra Lia.
From Bethe Require Import Polynomials.
Import ListNotations.
Open Scope R_scope.

Inductive range := Anywhere | From0 | Above0 | From1 | Above1.

Definition in_range r x : Prop :=
  match r with Anywhere => True | From0 => x >= 0 | Above0 => x > 0 | From1 => x >= 1 | Above1 => x > 1 end.
Definition within (ranges : positive -> range) env : Prop := forall n, in_range (ranges n) (env n).
Definition update {A} (f : positive -> A) n (x : A) m : A := if Pos.eqb m n then x else f m.

Lemma within_update ranges env n r y :
  within ranges env -> in_range r y -> within (update ranges n r) (update env n y).
Proof. intros W H m. unfold update. now destruct (Pos.eqb m n). Qed.

(** * Signs that the form of an expression shows *)

Definition sign_square s := match s with Zero => Zero | Positive | Nonzero => Positive | _ => Nonnegative end.
Fixpoint sign_pow s n :=
  match n with 0%nat => Positive | 1%nat => s | S (S m) => sign_mul (sign_square s) (sign_pow s m) end.

Lemma sign_pow_sound s x n : has s x -> has (sign_pow s n) (x ^ n).
Proof.
  intro H. enough (has (sign_pow s n) (x ^ n) /\ has (sign_pow s (S n)) (x ^ S n)) by easy.
  induction n as [| n [A B]]; split; trivial; simpl; [lra | now rewrite Rmult_1_r |].
  rewrite <- Rmult_assoc. apply sign_mul_sound; trivial.
  destruct s; simpl in *; nra.
Qed.

Fixpoint plain ranges (e : expr) : sign :=
  match e with
  | Atom n => match ranges n with Anywhere => Unknown | From0 => Nonnegative | _ => Positive end
  | Add a b => sign_add (plain ranges a) (plain ranges b)
  | Mul a b => sign_mul (plain ranges a) (plain ranges b)
  | Pow a n => sign_pow (plain ranges a) n
  | _ => constant_sign e
  end.

Lemma plain_sound ranges env e : within ranges env -> has (plain ranges e) (value env e).
Proof.
  intro W. induction e; try apply constant_sign_sound; simpl; auto using sign_add_sound, sign_mul_sound, sign_pow_sound.
  specialize (W n). destruct (ranges n); simpl in *; lra.
Qed.

(** The sign of a monomial less 1. *)
Fixpoint less_one ranges (e : expr) : sign :=
  match e with
  | Int 1 => Zero
  | Atom n => match ranges n with From1 => Nonnegative | Above1 => Positive | _ => Unknown end
  | Mul a b => let s := less_one ranges a in let t := less_one ranges b in sign_add (sign_mul s t) (sign_add s t)
  | Pow a (S _) => match less_one ranges a with Positive => Positive | Nonnegative => Nonnegative | _ => Unknown end
  | _ => Unknown
  end.

Lemma less_one_sound ranges env e : within ranges env -> has (less_one ranges e) (value env e - 1).
Proof.
  intro W. induction e; simpl; trivial.
  - specialize (W n). destruct (ranges n); simpl in *; lra.
  - destruct p as [| [] |]; simpl; trivial; lra.
  - set (a := value env e1) in *. set (b := value env e2) in *.
    replace (a * b - 1) with ((a - 1) * (b - 1) + ((a - 1) + (b - 1))) by ring.
    auto using sign_add_sound, sign_mul_sound.
  - destruct n; [easy |]. generalize (pow_R1_Rle (value env e) n). destruct (less_one ranges e); simpl in *; nra.
Qed.

(** * The inequality of the arithmetic and geometric means *)

Definition total (l : list expr) := fold_right Add (Int 0) l.
Definition product (l : list expr) := fold_right Mul (Int 1) l.

Lemma product_bound env l s : 0 < s -> (forall e, In e l -> 0 <= value env e) ->
  0 <= value env (product l) <= s ^ length l * exp (value env (total l) / s - INR (length l)).
Proof.
  intro S. induction l as [| e l IH]; intro H.
  - simpl. replace (0 / s - 0) with 0 by (field; lra). rewrite exp_0. lra.
  - specialize (IH (fun e I => H e (or_intror I))). specialize (H e (or_introl eq_refl)).
    cbn [length product total fold_right value pow]. fold (product l) (total l). rewrite S_INR.
    set (x := value env e) in *. set (t := value env (total l)) in *.
    replace (_ / s - _) with ((x / s - 1) + (t / s - INR (length l))) by (field; lra). rewrite exp_plus.
    assert (x <= s * exp (x / s - 1)).
    { generalize (exp_ineq1_le (x / s - 1)). assert (x = s * (x / s)) by (field; lra). nra. }
    nra.
Qed.

Lemma means env l s excess : 0 < s -> (forall e, In e l -> 0 <= value env e) ->
  value env (product l) = s ^ length l * excess -> excess <= exp ((value env (total l) - INR (length l) * s) / s).
Proof.
  intros S H E. apply Rmult_le_reg_l with (s ^ length l); [now apply pow_lt |].
  replace (_ / s) with (value env (total l) / s - INR (length l)) by (field; lra).
  rewrite <- E. now apply product_bound.
Qed.

Definition mean_sign ranges large small excess : sign :=
  if forallb (fun e => entails (plain ranges e) Nonnegative) large
     && same (product large) (Mul (Pow small (length large)) excess)
  then match plain ranges small, less_one ranges excess with
       | Positive, Positive => Positive
       | (Positive | Nonnegative), (Zero | Nonnegative) | Nonnegative, Positive => Nonnegative
       | _, _ => Unknown
       end
  else Unknown.

Definition mean_gap large small := Sub (total large) (Mul (Int (Z.of_nat (length large))) small).

Lemma mean_sound ranges env large small excess :
  within ranges env -> has (mean_sign ranges large small excess) (value env (mean_gap large small)).
Proof.
  intro W. unfold mean_sign. destruct (_ && _) eqn:E; [| easy]. apply andb_prop in E as [L E].
  assert (N : forall e, In e large -> 0 <= value env e).
  { intros e I. rewrite forallb_forall in L. apply (entails_sound _ _ _ (L e I)). now apply plain_sound. }
  assert (T : 0 <= value env (total large)).
  { clear - N. induction large; simpl in *; [lra | apply Rplus_le_le_0_compat; auto]. }
  generalize (fun S => means env large _ _ S N (same_sound _ _ E env)).
  generalize (plain_sound _ _ small W) (less_one_sound _ _ excess W). simpl. fold value. rewrite <- INR_IZR_INZ.
  set (s := value env small). set (x := value env excess). set (y := _ / s). set (g := _ + -1 * _).
  intros A B C.
  assert (G : 0 < s -> (1 <= x -> 0 <= g) /\ (1 < x -> 0 < g)).
  { intro S. specialize (C S). replace g with (s * y) by (unfold g, y; field; lra). split; intro X.
    - destruct (Rlt_le_dec y 0) as [Y | Y]; [apply exp_increasing in Y; rewrite exp_0 in Y |]; nra.
    - apply Rmult_lt_0_compat, exp_lt_inv; [| rewrite exp_0]; lra. }
  assert (s = 0 -> 0 <= g) by (unfold g; intros ->; lra).
  destruct (plain ranges small), (less_one ranges excess); simpl in *; trivial; lra.
Qed.

(** * Sums of products whose signs are known *)

Inductive cone :=
| Plain (e : expr) | Given (n : nat) | Mean (large : list expr) (small excess : expr)
| Plus (a b : cone) | Times (a b : cone).

Definition all_true env facts := Forall (true_at env) facts.
Definition numbered (facts : list signed) n := nth n facts (Int 0, Unknown).

Lemma numbered_sound env facts n : all_true env facts -> true_at env (numbered facts n).
Proof. intro F. revert n. induction F; destruct n; try easy. apply IHF. Qed.

Lemma one_more env facts f : all_true env facts -> true_at env f -> all_true env (facts ++ [f]).
Proof. intros. apply Forall_app. auto. Qed.

Fixpoint evaluate ranges facts (c : cone) : signed :=
  match c with
  | Plain e => (e, plain ranges e)
  | Given n => numbered facts n
  | Mean large small excess => (mean_gap large small, mean_sign ranges large small excess)
  | Plus a b => signed_add (evaluate ranges facts a) (evaluate ranges facts b)
  | Times a b => signed_mul (evaluate ranges facts a) (evaluate ranges facts b)
  end.

Lemma evaluate_sound ranges env facts c :
  within ranges env -> all_true env facts -> true_at env (evaluate ranges facts c).
Proof.
  intros W F. induction c;
    [apply plain_sound | apply numbered_sound | apply mean_sound | apply sign_add_sound | apply sign_mul_sound]; easy.
Qed.

(** * Putting top / bottom for a variable, and clearing the denominator *)

Fixpoint cleared n top bottom (e : expr) : expr * nat :=
  match e with
  | Atom m => if Pos.eqb m n then (top, 1%nat) else (e, 0%nat)
  | Add a b =>
      let (p, i) := cleared n top bottom a in let (q, j) := cleared n top bottom b in
      (Add (Mul p (Pow bottom (j - i))) (Mul q (Pow bottom (i - j))), Nat.max i j)
  | Mul a b =>
      let (p, i) := cleared n top bottom a in let (q, j) := cleared n top bottom b in (Mul p q, (i + j)%nat)
  | Pow a k => let (p, i) := cleared n top bottom a in (Pow p k, (i * k)%nat)
  | Inv a => let (p, i) := cleared n top bottom a in (Mul (Inv p) (Pow bottom i), 0%nat)
  | _ => (e, 0%nat)
  end.

Definition changed n top bottom (f : signed) : signed := (normal (fst (cleared n top bottom (fst f))), snd f).

Lemma has_scaled s c x : 0 < c -> has s (c * x) <-> has s x.
Proof. destruct s; simpl; try easy; split; nra. Qed.

Lemma changed_sound env n y top bottom f :
  let new := update env n y in 0 < value new bottom -> value new top = value new bottom * env n ->
  true_at new (changed n top bottom f) <-> true_at env f.
Proof.
  intros new B T. destruct f as [e s]. unfold true_at. simpl. rewrite normal_sound.
  enough (E : let (p, i) := cleared n top bottom e in value new p = value new bottom ^ i * value env e).
  { destruct cleared. simpl. rewrite E. now apply has_scaled, pow_lt. }
  induction e; simpl; try ring; do 2 try destruct (cleared _ _ _ _); simpl.
  - destruct (Pos.eqb n0 n) eqn:E; simpl.
    + apply Pos.eqb_eq in E as ->. lra.
    + unfold new, update. rewrite E. ring.
  - rewrite IHe1, IHe2, Rmult_plus_distr_l. f_equal.
    + replace (Nat.max n0 n1) with (n0 + (n1 - n0))%nat by lia. rewrite pow_add. ring.
    + replace (Nat.max n0 n1) with (n1 + (n0 - n1))%nat by lia. rewrite pow_add. ring.
  - rewrite IHe1, IHe2, pow_add. ring.
  - now rewrite IHe, Rpow_mult_distr, pow_mult.
  - rewrite IHe, Rinv_mult. generalize (/ value env e). intro. field. apply pow_nonzero. lra.
Qed.

(** * Certificates *)

Inductive certificate :=
| Shift (n : positive) (next : certificate)
| Split (n : positive) (p : Z) (q : positive) (below above : certificate)
| Have (e : expr) (first next : certificate)
| Subtract (multiplier : expr) (taken : cone).

Fixpoint check_sign ranges (facts : list signed) (goal : signed) (c : certificate) {struct c} : bool :=
  let after next n top bottom r :=
    check_sign (update ranges n r) (map (changed n top bottom) facts) (changed n top bottom goal) next in
  match c with
  | Shift n next =>
      match ranges n with
      | From1 => after next n (Add (Atom n) (Int 1)) (Int 1) From0
      | Above1 => after next n (Add (Atom n) (Int 1)) (Int 1) Above0
      | _ => false
      end
  | Split n p q below above =>
      let from least r := after below n (Add (Int least) (Mul (Ratio p q) (Atom n))) (Add (Atom n) (Int 1)) r in
      after above n (Add (Atom n) (Ratio p q)) (Int 1) From0
      && match ranges n with
         | Anywhere => after below n (Sub (Ratio p q) (Atom n)) (Int 1) Above0
         | From0 => from 0%Z From0
         | Above0 => from 0%Z Above0
         | From1 => from 1%Z From0
         | Above1 => from 1%Z Above0
         end
  | Have e first next =>
      let fact := (normal e, snd goal) in
      check_sign ranges facts fact first && check_sign ranges (facts ++ [fact]) goal next
  | Subtract multiplier taken =>
      let part := evaluate ranges facts taken in
      let rest := normal (Sub (Mul multiplier (fst goal)) (fst part)) in
      entails (plain ranges multiplier) Positive && entails (sign_add (snd part) (plain ranges rest)) (snd goal)
  end.

Definition sound c := forall ranges facts goal env,
  check_sign ranges facts goal c = true -> within ranges env -> all_true env facts -> true_at env goal.

Lemma after_change c ranges facts goal env n top bottom r y : sound c ->
  check_sign (update ranges n r) (map (changed n top bottom) facts) (changed n top bottom goal) c = true ->
  within ranges env -> all_true env facts ->
  let new := update env n y in in_range r y /\ 0 < value new bottom /\ value new top = value new bottom * env n ->
  true_at env goal.
Proof.
  intros S H W F new (Y & B & T). apply (changed_sound _ _ _ _ _ _ B T), (S _ _ _ _ H).
  - now apply within_update.
  - apply Forall_map. revert F. apply Forall_impl. intro. apply (changed_sound _ _ _ _ _ _ B T).
Qed.

Theorem check_sign_sound c : sound c.
Proof.
  induction c; intros ranges facts goal env H W F; cbn [check_sign] in H.
  - generalize (W n). destruct (ranges n); try easy; intro X;
      apply (after_change _ _ _ _ _ _ _ _ _ (env n - 1) IHc H W F);
      simpl in *; unfold update; rewrite Pos.eqb_refl; lra.
  - apply andb_prop in H as [A B]. destruct (Rlt_le_dec (env n) (IZR p / IZR (Zpos q))) as [L | L].
    2: { apply (after_change _ _ _ _ _ _ _ _ _ (env n - IZR p / IZR (Zpos q)) IHc2 A W F).
         simpl. unfold update. rewrite Pos.eqb_refl. lra. }
    clear A. set (point := IZR p / IZR (Zpos q)) in *.
    assert (Y : forall least, exists y, y * (point - env n) = env n - least).
    { intro. exists ((env n - least) / (point - env n)). field. lra. }
    destruct (Y 0) as [y0 Y0], (Y 1) as [y1 Y1]. generalize (W n).
    pose proof (fun top bottom r y H => after_change _ ranges facts goal env n top bottom r y IHc1 H W F) as G.
    destruct (ranges n); intro X;
      [apply (G _ _ _ (point - env n) B) | apply (G _ _ _ y0 B) | apply (G _ _ _ y0 B)
       | apply (G _ _ _ y1 B) | apply (G _ _ _ y1 B)];
      clear - X L Y0 Y1; simpl in *; fold point; unfold update; rewrite Pos.eqb_refl; repeat split; nra.
  - apply andb_prop in H as [A B]. apply (IHc2 _ _ _ _ B W), one_more, (IHc1 _ _ _ _ A W F). exact F.
  - apply andb_prop in H as [A B]. apply (has_scaled _ (value env multiplier)).
    { apply (entails_sound _ _ _ A). now apply plain_sound. }
    apply (entails_sound _ _ _ B). set (part := evaluate ranges facts taken). set (rest := normal _).
    replace (_ * _) with (value env (fst part) + value env rest) by (unfold rest; rewrite normal_sound; simpl; ring).
    apply sign_add_sound; [now apply evaluate_sound | now apply plain_sound].
Qed.
