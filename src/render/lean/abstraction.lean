/-! ## Deciding a claim on a smaller system -/

mutual
def Condition.readsOnly (visible : α → Bool) : Condition α → Bool
  | .is atom => visible atom
  | .not inner => inner.readsOnly visible
  | .all parts | .any parts | .atLeast _ parts => allReadOnly visible parts

def allReadOnly (visible : α → Bool) : List (Condition α) → Bool
  | [] => true
  | part :: rest => part.readsOnly visible && allReadOnly visible rest
end

theorem Condition.holds_congr {c : Condition α} {visible a b : α → Bool}
    (same : ∀ atom, visible atom → a atom = b atom) : c.readsOnly visible → c.holds a = c.holds b := by
  induction c using Condition.rec (motive_2 := fun parts => allReadOnly visible parts →
    allHold a parts = allHold b parts ∧ countHolding a parts = countHolding b parts) <;>
  (try intro) <;> simp_all [readsOnly, allReadOnly, holds, allHold, countHolding]

namespace System
variable {S : System σ α} {R : System κ α} {visible : α → Bool}

theorem path_iff : Path S.step s t ↔ ∃ order, S.Run s order t := by
  constructor
  · intro path
    induction path with
    | nil => exact ⟨_, .nil⟩
    | cons step _ ih => exact ih.elim fun _ run => ⟨_, .cons step run⟩
  · intro ⟨_, run⟩
    induction run with
    | nil => exact .nil
    | cons step _ ih => exact .cons step ih

theorem Run.append (first : S.Run s u t) (second : S.Run t v w) : S.Run s (u ++ v) w := by
  induction first with
  | nil => exact second
  | cons step _ ih => exact List.append_assoc .. ▸ .cons step (ih second)

theorem assuming_nothing : S.assuming (.all []) = S := by
  simp [assuming, meets, Condition.holds, allHold]

/-- The initial states of the two systems correspond. From corresponding ones, the same orders lead
to states that meet the same conditions on visible atoms. -/
def Abstracts (R : System κ α) (S : System σ α) (visible : α → Bool) : Prop :=
  ∃ f : σ → κ, (∀ r, R.initial r ↔ ∃ s, S.initial s ∧ f s = r) ∧
    ∀ s, S.initial s → ∀ c : Condition α, c.readsOnly visible → ∀ order,
      (∃ r, R.Run (f s) order r ∧ R.meets c r) ↔ ∃ t, S.Run s order t ∧ S.meets c t

theorem Abstracts.variants (h : Abstracts R S visible) : R.variants = S.variants := by
  obtain ⟨f, initial, runs⟩ := h
  have same (s) (h : S.initial s) : R.language (f s) = S.language s := funext fun order => by
    simpa [language, meets, Condition.holds, allHold] using runs s h (.all []) rfl order
  funext L
  simp only [System.variants, initial, eq_iff_iff]
  exact ⟨fun ⟨_, ⟨s, h, e⟩, k⟩ => ⟨s, h, by rw [← same s h, e, k]⟩,
    fun ⟨s, h, k⟩ => ⟨_, ⟨s, h, rfl⟩, (same s h).trans k⟩⟩

/-- Whether a state stays reachable depends on more than the runs, so that goal is not preserved. -/
def isPreserved (visible : α → Bool) : Goal α → Bool
  | .always c | .unreachable c | .reachable c | .reachableAfter _ c => c.readsOnly visible
  | .staysReachable _ => false

theorem Abstracts.satisfies (h : Abstracts R S visible) (preserved : isPreserved visible goal) :
    R.Satisfies quantifier goal ↔ S.Satisfies quantifier goal := by
  obtain ⟨f, initial, runs⟩ := h
  have same (s) (h : S.initial s) : R.Achieves (f s) goal ↔ S.Achieves s goal := by
    have paths (c : Condition α) (reads : c.readsOnly visible) :
        (∃ r, Path R.step (f s) r ∧ R.meets c r) ↔ ∃ t, Path S.step s t ∧ S.meets c t := by
      simp only [path_iff, ← exists_and_right]
      exact exists_comm.trans ((exists_congr (runs s h c reads)).trans exists_comm)
    cases goal with
    | always c => simpa [Achieves, meets, Condition.holds] using not_congr (paths (.not c) preserved)
    | unreachable c => exact not_congr (paths c preserved)
    | reachable c => exact paths c preserved
    | reachableAfter order c => exact runs s h c preserved order
    | staysReachable => cases preserved
  cases quantifier
  · exact ⟨fun all s h => (same s h).1 (all _ ((initial _).2 ⟨s, h, rfl⟩)),
      fun all r h => have ⟨s, h, e⟩ := (initial r).1 h; e ▸ (same s h).2 (all s h)⟩
  · exact ⟨fun ⟨r, h, k⟩ => have ⟨s, h, e⟩ := (initial r).1 h; ⟨s, h, (same s h).1 (e ▸ k)⟩,
      fun ⟨s, h, k⟩ => ⟨_, (initial _).2 ⟨s, h, rfl⟩, (same s h).2 k⟩⟩

structure Abstraction (S : System σ α) (κ : Type) where
  system : System κ α
  explorable : Explorable system
  visible : α → Bool
  abstracts : Abstracts system S visible

/-- A claim is decided on the abstraction if there is one that preserves it. -/
class HasAbstraction (S : System σ α) (κ : outParam Type) where
  find : Option (Abstraction S κ)

variable [DecidableEq σ] [Hashable σ] [Explorable S] [A : HasAbstraction S κ]
  [DecidableEq κ] [Hashable κ]

instance (priority := high) : HasDiagrams S.variants :=
  match A.find with
  | some a => have := a.explorable; a.abstracts.variants ▸ hasDiagrams
  | none => hasDiagrams

/-- The compiler moves an instance out of its branch, and would then always search the large system.
So each branch is an `Option`, which is no instance. -/
instance (priority := high) : Decidable (S.Satisfies quantifier goal) := orDiverge <|
  match A.find with
  | some a =>
    have := a.explorable
    if h : isPreserved a.visible goal
    then decideSatisfies.map (@decidable_of_iff _ _ (a.abstracts.satisfies h)) else decideSatisfies
  | none => decideSatisfies

end System
