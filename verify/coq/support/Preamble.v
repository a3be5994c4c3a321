(** What an exported derivation uses. *)

From Coq Require Import Reals.
From Coquelicot Require Import Derive.
From Bethe Require Export Model Logic Discrete Calculus Polynomials Signs Fractions Axioms.

(** Prove that a checker answers true. Coq runs it once, at Qed. *)
Ltac by_computation := vm_cast_no_check (@eq_refl bool true).

(** When Coq compares two terms, it is to open the checkers' notation first, and the real functions last. *)
Strategy expand [value holds leaf node from_facts exp_product raised meaning in_range on_equals sum_on e
                 usual_form kernel_form minus_product List.fold_left].
Strategy opaque [IZR pow exp ln sqrt sin cos atan PI Derive differentiable integer If choose count floor sum factorial
                 binomial elementary rate].
