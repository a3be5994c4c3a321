(** A checker for the rule enclose, on the interval arithmetic of the library Interval. *)

From Coq Require Import Reals List Bool FunctionalExtensionality Lra.
From Interval Require Import Xreal Interval.
From Bethe Require Import Model Discrete Signs Series.
Import ListNotations.
Open Scope R_scope.

(** Terms are numbered. A program computes some of them from others, and a formula compares them. *)
Inductive number := Whole (p : Z) | Part_of (p : Z) (q : positive).
Inductive order := Is | Below | UpTo | Over | From.
Inductive formula :=
| Compare (o : order) (a b : positive) | Other (n : nat) | Truth | Falsehood
| Negation (p : formula) | Implication (p q : formula) | Conjunction (p q : formula) | Disjunction (p q : formula).
Inductive instruction :=
| Number (c : number) | Pi | Copy (a : positive) | Sum (a b : positive) | Product (a b : positive)
| Power (a : positive) (n : nat) | Apply (g : function) (a : positive) | Branch (p : formula) (a b : positive).
Inductive line := Line (n : positive) (i : instruction).
Inductive side := Side (n : positive) (low high : number).
Inductive subdivision := Settle (order : nat) | Halve (n : positive) (lower upper : subdivision).

Definition number_value c := match c with Whole p => IZR p | Part_of p q => IZR p / IZR (Zpos q) end.
Definition compared o := match o with Is => @eq R | Below => Rlt | UpTo => Rle | Over => Rgt | From => Rge end.

Fixpoint satisfied (others : list Prop) (env : positive -> R) p : Prop :=
  match p with
  | Compare o a b => compared o (env a) (env b)
  | Other n => nth n others True
  | Truth => True
  | Falsehood => False
  | Negation p => ~ satisfied others env p
  | Implication p q => satisfied others env p -> satisfied others env q
  | Conjunction p q => satisfied others env p /\ satisfied others env q
  | Disjunction p q => satisfied others env p \/ satisfied others env q
  end.

Definition result others (env : positive -> R) i : R :=
  match i with
  | Number c => number_value c
  | Pi => PI
  | Copy a => env a
  | Sum a b => env a + env b
  | Product a b => env a * env b
  | Power a n => env a ^ n
  | Apply g a => on_reals g (env a)
  | Branch p a b => If (satisfied others env p) (env a) (env b)
  end.

Fixpoint run {A} (step : (positive -> A) -> instruction -> A) program env :=
  match program with [] => env | Line n i :: later => run step later (update env n (step env i)) end.

Lemma run_related {A B} (related : A -> B -> Prop) first second program :
  (forall u v i, (forall n, related (u n) (v n)) -> related (first u i) (second v i)) ->
  forall u v, (forall n, related (u n) (v n)) -> forall n, related (run first program u n) (run second program v n).
Proof.
  intro H. induction program as [| [n i] later IH]; trivial. intros u v U. apply IH.
  intro m. unfold update. destruct (Pos.eqb m n); auto.
Qed.

(** * Truth on a box *)

Definition decide o (gap : I.type) : option bool :=
  match I.sign_strict gap, I.sign_large gap, o with
  | Xeq, _, (Is | UpTo | From) | Xlt, _, (Below | UpTo) | Xgt, _, (Over | From) => Some true
  | (Xeq | Xlt | Xgt), _, _ => Some false
  | Xund, Xlt, UpTo | Xund, Xgt, From => Some true
  | _, _, _ => None
  end.

Definition answers (b : option bool) (P : Prop) := match b with Some true => P | Some false => ~ P | None => True end.

Lemma decide_sound o gap x y : inside gap (x - y) -> answers (decide o gap) (compared o x y).
Proof.
  intro H. generalize (strict_sign _ _ H) (I.sign_large_correct gap). unfold decide.
  destruct (I.sign_strict gap), (I.sign_large gap), o; simpl; trivial; try lra; intros _ L; destruct (L _ H);
    simpl in *; lra.
Qed.

Definition either (a b : option bool) :=
  match a, b with Some true, _ | _, Some true => Some true | Some false, Some false => Some false | _, _ => None end.
Definition opposite := option_map negb.

Fixpoint truth (gap : positive -> positive -> I.type) p : option bool :=
  match p with
  | Compare o a b => decide o (gap a b)
  | Other _ => None
  | Truth => Some true
  | Falsehood => Some false
  | Negation p => opposite (truth gap p)
  | Implication p q => either (opposite (truth gap p)) (truth gap q)
  | Conjunction p q => opposite (either (opposite (truth gap p)) (opposite (truth gap q)))
  | Disjunction p q => either (truth gap p) (truth gap q)
  end.

Lemma truth_sound others env gap p :
  (forall a b, inside (gap a b) (env a - env b)) -> answers (truth gap p) (satisfied others env p).
Proof.
  intro G. induction p; simpl; auto using decide_sound;
    [destruct (truth gap p) as [[] |] | destruct (truth gap p1) as [[] |], (truth gap p2) as [[] |] ..]; simpl in *;
      tauto.
Qed.

Definition box := positive -> I.type.
Definition in_box (b : box) env := forall n, inside (b n) (env n).

Section Checker.
Variables (prec : I.precision) (program : list line) (goal : formula) (others : list Prop).

Definition enclosed c :=
  match c with Whole p => I.fromZ prec p | Part_of p q => I.div prec (I.fromZ prec p) (I.fromZ prec (Zpos q)) end.

Lemma enclosed_sound c : inside (enclosed c) (number_value c).
Proof. destruct c; [| apply J.div_correct]; apply I.fromZ_correct. Qed.

Definition plain_gap (b : box) m n := I.sub prec (b m) (b n).

Lemma plain_gap_sound b env : in_box b env -> forall m n, inside (plain_gap b m n) (env m - env n).
Proof. intros B m n. apply J.sub_correct; apply B. Qed.

Definition interval_result (b : box) i : I.type :=
  match i with
  | Number c => enclosed c
  | Pi => I.pi prec
  | Copy m => b m
  | Sum m n => I.add prec (b m) (b n)
  | Product m n => I.mul prec (b m) (b n)
  | Power m k => raise prec k (b m)
  | Apply g m => on_intervals prec g (b m)
  | Branch p m n =>
      match truth (plain_gap b) p with Some true => b m | Some false => b n | None => I.join (b m) (b n) end
  end.

Definition values := run (result others) program.
Definition intervals := run interval_result program.

Lemma intervals_sound b env : in_box b env -> in_box (intervals b) (values env).
Proof.
  refine (run_related inside _ _ _ _ b env). clear b env. intros b env i B. destruct i; cbn [interval_result result];
    auto using enclosed_sound, raise_sound, on_intervals_sound.
  - apply I.pi_correct.
  - apply J.add_correct; apply B.
  - apply J.mul_correct; apply B.
  - generalize (truth_sound others _ _ p (plain_gap_sound _ _ B)). destruct truth as [[] |]; intro T.
    + now rewrite If_true.
    + now rewrite If_false.
    + apply I.join_correct. unfold If. destruct ClassicalEpsilon.excluded_middle_informative; [left | right]; apply B.
Qed.

(** * Taylor's theorem along each side. A term has no series where it may not be smooth. *)

Definition range_of (a : option series) := match a with Some a => snd (at_order a 0) | None => I.nai end.
Definition combined (op : series -> series -> series) a b :=
  match a, b with Some a, Some b => Some (op a b) | _, _ => None end.

Definition series_result order (s : positive -> option series) i : option series :=
  match i with
  | Number c => Some (constant prec order (enclosed c))
  | Pi => Some (constant prec order (I.pi prec))
  | Copy m => s m
  | Sum m n => combined (add prec order) (s m) (s n)
  | Product m n => combined (mul prec order) (s m) (s n)
  | Power m k => option_map (power prec order k) (s m)
  | Apply g m => match s m with Some a => through prec g order a | None => None end
  | Branch p m n =>
      match truth (plain_gap (fun n => range_of (s n))) p with Some true => s m | Some false => s n | None => None end
  end.

Definition all_series order (b : box) n :=
  run (series_result order) program
    (update (fun m => Some (constant prec order (b m))) n (Some (variable prec order (J.midpoint (b n), b n)))).

Lemma all_series_sound order b env n c : in_box b env -> inside (b n) c -> inside (J.midpoint (b n)) c -> forall m,
  match all_series order b n m with
  | Some a => expands (b n) c order a (fun x => values (update env n x) m)
  | None => True
  end.
Proof.
  intros B C M. set (related := fun a f => match a with Some a => expands (b n) c order a f | None => True end).
  set (lifted := fun (f : positive -> R -> R) i x => result others (fun m => f m x) i).
  intro m. replace (fun x => _) with (run lifted program (fun m x => update env n x m) m).
  2: { extensionality x. apply (run_related (fun f y => f x = y)); trivial.
       intros u v i U. unfold lifted. f_equal. now extensionality k. }
  apply (run_related related); clear m.
  - intros s f i S. destruct i as [| | m | m k | m k | m k | g m | p m k]; unfold lifted; cbn [series_result result];
      try apply S; try (generalize (S m) (S k); destruct (s m), (s k); try easy; intros;
        now (apply add_sound || apply mul_sound)).
    + apply constant_sound, enclosed_sound.
    + apply constant_sound, I.pi_correct.
    + generalize (S m). destruct (s m); try easy. now apply power_sound.
    + generalize (S m). destruct (s m); try easy. destruct through eqn:T; try easy. intro E.
      exact (through_sound _ _ _ C _ _ _ _ _ E T).
    + assert (T : forall x, inside (b n) x ->
        answers (truth (plain_gap (fun n => range_of (s n))) p) (satisfied others (fun n => f n x) p)).
      { intros x X. apply truth_sound, plain_gap_sound. intro j. generalize (S j).
        destruct (s j); intro E; [now apply (expands_value _ _ C _ _ _ E) | apply J.nai_correct]. }
      generalize (S m) (S k). destruct truth as [[] |]; [destruct (s m) | destruct (s k) |]; try easy;
        intros First Second.
      * apply (expands_equal _ _ _ _ _ _ First). intros. now apply If_true, T.
      * apply (expands_equal _ _ _ _ _ _ Second). intros. now apply If_false, T.
  - intro m. unfold update. destruct (Pos.eqb m n); [now apply variable_sound | apply constant_sound, B].
Qed.

Fixpoint taylor_gap degree (sides : list positive) (b : box) : positive -> positive -> I.type :=
  match sides with
  | [] => let all := intervals b in plain_gap all
  | n :: earlier =>
      let middle := J.midpoint (b n) in
      let s := all_series (S degree) b n in
      let at_middle := taylor_gap degree earlier (update b n middle) in
      fun l r =>
        match s l, s r with
        | Some u, Some v =>
            let gap := add prec (S degree) u (scale prec (S degree) (-1) v) in
            I.add prec (at_middle l r) (change prec gap (I.sub prec (b n) middle) degree)
        | _, _ => I.nai
        end
  end.

Lemma in_box_update b env n i x : in_box b env -> inside i x -> in_box (update b n i) (update env n x).
Proof. intros B X m. unfold update. now destruct (Pos.eqb m n). Qed.

Lemma update_same (env : positive -> R) n : update env n (env n) = env.
Proof. extensionality m. unfold update. now destruct (Pos.eqb_spec m n) as [-> |]. Qed.

Lemma midpoint_sound i x : inside i x -> exists c, inside i c /\ inside (J.midpoint i) c.
Proof.
  intro H. destruct (I.midpoint_correct i (ex_intro _ x H)) as [E C]. rewrite E in C.
  eexists. split; [exact C | apply J.contains_midpoint; now exists x].
Qed.

Lemma taylor_gap_sound degree sides : forall b env, in_box b env ->
  forall l r, inside (taylor_gap degree sides b l r) (values env l - values env r).
Proof.
  induction sides as [| n earlier IH]; intros b env B l r; [now apply plain_gap_sound, intervals_sound |].
  cbn [taylor_gap]. destruct (midpoint_sound _ _ (B n)) as (c & C & M).
  generalize (all_series_sound (S degree) _ _ _ _ B C M l) (all_series_sound (S degree) _ _ _ _ B C M r).
  destruct (all_series _ b n l); [destruct (all_series _ b n r) |]; intros U V; try apply J.nai_correct.
  set (f := fun x => values (update env n x) l + -1 * values (update env n x) r).
  replace (_ - _) with (values (update env n c) l - values (update env n c) r + (f (env n) - f c))
    by (unfold f; rewrite update_same; ring).
  apply J.add_correct; [now apply IH, in_box_update |]. apply (change_sound prec (b n) c C); [| apply B |].
  - now apply add_sound, scale_sound.
  - apply J.sub_correct; [apply B | exact M].
Qed.

(** * Boxes *)

Definition shown (b : box) := forall env, in_box b env -> satisfied others (values env) goal.
Definition is_true gap := match truth gap goal with Some true => true | _ => false end.

Definition settles sides order (b : box) : bool :=
  let plain := taylor_gap 0 [] b in
  if is_true plain then true else
  match order with
  | O => false
  | S degree =>
      let finer := taylor_gap degree sides b in
      is_true (fun l r =>
        match I.sign_strict (plain l r) with Xund => I.meet (plain l r) (finer l r) | _ => plain l r end)
  end.

Lemma settles_sound sides order b : settles sides order b = true -> shown b.
Proof.
  intros H env B.
  assert (T : forall gap, is_true gap = true -> (forall l r, inside (gap l r) (values env l - values env r)) ->
              satisfied others (values env) goal).
  { intros gap E G. generalize (truth_sound others _ _ goal G). unfold is_true in E. now destruct truth as [[] |]. }
  unfold settles in H. destruct is_true eqn:E; [now apply (T _ E), taylor_gap_sound |].
  destruct order; [easy |]. apply (T _ H). intros.
  destruct I.sign_strict; try apply I.meet_correct; now apply taylor_gap_sound.
Qed.

Definition on_halves (lower upper : box -> bool) n (b : box) : bool :=
  let halves := I.bisect (b n) in if lower (update b n (fst halves)) then upper (update b n (snd halves)) else false.

Lemma on_halves_sound lower upper n b :
  (forall b, lower b = true -> shown b) -> (forall b, upper b = true -> shown b) ->
  on_halves lower upper n b = true -> shown b.
Proof.
  unfold on_halves. intros L U H env B. destruct lower eqn:E; [| easy]. rewrite <- (update_same env n).
  destruct (I.bisect_correct _ _ (B n)); [apply (L _ E) | apply (U _ H)]; now apply in_box_update.
Qed.

(** Arb's balls are at times narrower than these intervals, so a box may be halved a fixed number of times more. *)
Fixpoint settles_within (spare : list positive) sides order b : bool :=
  if settles sides order b then true else
  match spare with
  | [] => false
  | n :: later => let next := settles_within later sides (Nat.max 2 order) in on_halves next next n b
  end.

Fixpoint covers sides (s : subdivision) : box -> bool :=
  match s with
  | Settle order => settles_within (firstn 8 (concat (repeat sides 8))) sides order
  | Halve n lower upper => on_halves (covers sides lower) (covers sides upper) n
  end.

Lemma covers_sound sides s : forall b, covers sides s b = true -> shown b.
Proof.
  induction s as [order |]; cbn [covers]; [| intro; now apply on_halves_sound].
  generalize (firstn 8 (concat (repeat sides 8))).
  intro spare. revert order. induction spare; intros order b; cbn [settles_within];
    (destruct settles eqn:E; [intros _; exact (settles_sound _ _ _ E) |]);
    [easy | apply on_halves_sound; apply IHspare].
Qed.

Fixpoint box_of sides (b : box) : box :=
  match sides with
  | [] => b
  | Side n low high :: later => box_of later (update b n (I.join (enclosed low) (enclosed high)))
  end.

End Checker.

Definition check_enclosure bits program goal sides s : bool :=
  let prec := F.PtoP bits in
  covers prec program goal (rev (map (fun '(Side n _ _) => n) sides)) s (box_of prec sides (fun _ => I.nai)).

Fixpoint if_bounded (env : positive -> R) sides (P : Prop) : Prop :=
  match sides with
  | [] => P
  | Side n low high :: later => env n >= number_value low -> env n <= number_value high -> if_bounded env later P
  end.

Fixpoint if_computed others (env : positive -> R) program (P : Prop) : Prop :=
  match program with [] => P | Line n i :: later => env n = result others env i -> if_computed others env later P end.

Theorem enclosure_sound bits program goal sides s : check_enclosure bits program goal sides s = true ->
  forall env others, if_bounded env sides (if_computed others env program (satisfied others env goal)).
Proof.
  intros H env others. apply (covers_sound _ _ _ others) in H. revert H.
  assert (B : in_box (fun _ => I.nai) env) by (intro; apply J.nai_correct). revert B.
  generalize (fun _ : positive => I.nai).
  induction sides as [| [n low high] later IH]; intros b B H.
  - specialize (H env B). clear B. unfold values in H. induction program as [| [n i] later IH]; trivial.
    intro E. apply IH. simpl in H. now rewrite <- E, update_same in H.
  - intros L U. refine (IH _ _ H). rewrite <- (update_same env n). apply in_box_update; trivial.
    apply (contains_connected _ (number_value low) (number_value high)); [| | lra];
      apply I.join_correct; [left | right]; apply enclosed_sound.
Qed.

Strategy expand [if_bounded if_computed satisfied result compared number_value on_reals].
