(** The operations that a statement may use, besides those of Coq's reals and Coquelicot's [Derive].
    This is the only file of the support library that a reader of a statement has to see.

    Every function is total. As in Coq's own library, where [/ 0], [ln 0] and [sqrt (-1)] are 0, its value
    outside its natural domain is 0. A statement lists the conditions under which its terms are defined. *)

From Coq Require Import Reals List ClassicalEpsilon.
From Coquelicot Require Import Hierarchy Derive.
Open Scope R_scope.

Definition differentiable (f : R -> R) (x : R) : Prop := ex_derive f x.

Definition integer (x : R) : Prop := exists n : Z, x = IZR n.

(** [If P x y] is x if P holds, and y otherwise. *)
Definition If (P : Prop) (x y : R) : R := if excluded_middle_informative P then x else y.

(** Some number with the property P, if there is one. *)
Definition choose (P : R -> Prop) : R := epsilon (inhabits 0) P.

(** How many numbers have the property P, or -1 if infinitely many do. *)
Definition counts (P : R -> Prop) (n : R) : Prop :=
  exists l, NoDup l /\ (forall x, In x l <-> P x) /\ n = INR (length l).
Definition count (P : R -> Prop) : R := If (exists n, counts P n) (choose (counts P)) (-1).

Definition floor (x : R) : R := IZR (Int_part x).

(** [sum x y f] adds f i over the integers i with x <= i <= y. *)
Fixpoint sum_from (first : Z) (length : nat) (f : R -> R) : R :=
  match length with
  | O => 0
  | S n => sum_from first n f + f (IZR (first + Z.of_nat n))
  end.
Definition sum (x y : R) (f : R -> R) : R :=
  let first := (- Int_part (- x))%Z in sum_from first (Z.to_nat (Int_part y - first + 1)) f.

Definition natural (x : R) : Prop := integer x /\ 0 <= x.
Definition to_nat (x : R) : nat := Z.to_nat (Int_part x).

Definition factorial (n : R) : R := If (natural n) (INR (fact (to_nat n))) 0.

Definition binomial (n i : R) : R :=
  If (natural i /\ natural (n - i)) (factorial n / (factorial i * factorial (n - i))) 0.

(** [elementary i n f] is the elementary symmetric polynomial of degree i in f 1, ..., f n. *)
Fixpoint symmetric_polynomial (i n : nat) (f : R -> R) {struct n} : R :=
  match i, n with
  | O, _ => 1
  | S _, O => 0
  | S j, S m => symmetric_polynomial i m f + f (INR n) * symmetric_polynomial j m f
  end.
Definition elementary (i n : R) (f : R -> R) : R :=
  If (natural i /\ natural n) (symmetric_polynomial (to_nat i) (to_nat n) f) 0.
