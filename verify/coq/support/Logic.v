(** What the logical rules need besides Coq's own constructors. *)

From Coq Require Import Reals List FunctionalExtensionality.
From Coq Require Export Classical_Prop.
From Bethe Require Import Model.
Open Scope R_scope.

(** [rewriting 2 P] says that a = b -> c = d -> P a c -> P b d, and [congruence 2 f] that then f a c = f b d. *)
Fixpoint curried (T : Type) (n : nat) : Type := match n with O => T | S m => R -> curried T m end.

Fixpoint on_equals T (related : T -> T -> Prop) n : curried T n -> curried T n -> Prop :=
  match n with
  | O => related
  | S m => fun f g => forall a b : R, a = b -> on_equals T related m (f a) (g b)
  end.

Lemma rewriting n (P : curried Prop n) : on_equals Prop (fun A B => A -> B) n P P.
Proof. induction n; simpl; [trivial | now intros a b ->]. Qed.

Lemma congruence n (f : curried R n) : on_equals R eq n f f.
Proof. induction n; simpl; [trivial | now intros a b ->]. Qed.

(** Equality of reals, under names that need no implicit arguments. *)
Lemma refl (a : R) : a = a. Proof. trivial. Qed.
Lemma symm (a b : R) : a = b -> b = a. Proof. auto. Qed.
Lemma trans (a b c : R) : a = b -> b = c -> a = c. Proof. congruence. Qed.

Lemma eliminate (P : R -> Prop) (Q : Prop) : ex P -> (forall x, P x -> Q) -> Q.
Proof. firstorder. Qed.

Lemma eliminate_integer (P : R -> Prop) (Q : Prop) :
  (exists x, integer x /\ P x) -> (forall x, integer x -> P x -> Q) -> Q.
Proof. intros (x & N & H). eauto. Qed.

Lemma witness_integer (P : R -> Prop) x : integer x -> P x -> exists x, integer x /\ P x.
Proof. eauto. Qed.

(** A statement for people has y - a * b where the kernel has -1 * a * b + y. *)
Definition in_three_operations := (R -> list R -> R) -> (R -> list R -> R) -> (R -> R -> R) -> Prop.
Definition minus_product x factors := - fold_left Rmult factors x.
Definition usual_form (P : in_three_operations) := P minus_product minus_product (fun a b => b + a).
Definition kernel_form (P : in_three_operations) :=
  P (fun x factors => fold_left Rmult factors (-1 * x)) (fun x factors => fold_left Rmult factors (- x)) Rplus.

Lemma forms_agree P : kernel_form P = usual_form P.
Proof.
  assert (H : forall factors x, fold_left Rmult factors (- x) = minus_product x factors).
  { induction factors; intro; trivial. simpl. rewrite <- Ropp_mult_distr_l. apply IHfactors. }
  unfold kernel_form, usual_form. f_equal; extensionality x; extensionality y; [| apply H | ring].
  rewrite <- H. f_equal. ring.
Qed.

Lemma to_usual P : kernel_form P -> usual_form P.
Proof. now rewrite forms_agree. Qed.

Lemma from_usual P : usual_form P -> kernel_form P.
Proof. now rewrite forms_agree. Qed.
