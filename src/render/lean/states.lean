/-! ## Deciding the claims about states -/

/-- The initial states and the successors of a state can be listed. -/
class Explorable (S : System σ α) where
  initial : Unit → Listed S.initial
  next : Successors S.step

instance {S : System σ α} [E : Explorable S] : Explorable (S.assuming c) where
  initial _ := (E.initial ()).filter (S.meets c)
  next s := (E.next s).map (·.filter (S.meets c ·.2))

instance {S : System σ α} [E : Explorable S] : Explorable (S.renamed names) where
  initial := E.initial
  next s := (E.next s).map fun arcs => (arcs.map fun (old, t) =>
    ({ old with port := old.port.map fun port => (names.lookup port).getD port }, t)).cast fun _ =>
      ⟨fun ⟨x, step, e⟩ => e ▸ ⟨x.1, step, rfl⟩, fun ⟨old, step, e⟩ => ⟨(old, _), step, Prod.ext e.symm rfl⟩⟩

theorem HasCount.unique (h : HasCount p m) (k : HasCount p n) : m = n := by
  obtain ⟨a, distinctA, rfl, ha⟩ := h
  obtain ⟨b, distinctB, rfl, hb⟩ := k
  exact ((List.perm_ext_iff_of_nodup distinctA distinctB).2 fun x => by rw [ha, hb]).length_eq

def HasCount.decide (m : Nat) (h : HasCount p m) : Decidable (HasCount p n) :=
  decidable_of_iff (m = n) ⟨(· ▸ h), h.unique⟩

def Listed.decideCount [DecidableEq β] [Hashable β] {p : β → Prop} (l : Listed p) :
    Decidable (HasCount p n) :=
  let ⟨l, distinct⟩ := l.distinct
  HasCount.decide l.list.length ⟨l.list, distinct, rfl, l.mem⟩

namespace System
variable {S : System σ α}

abbrev hidden (S : System σ α) (s : σ) (move : Move) (t : σ) : Prop :=
  S.step s move t ∧ move.port.isNone

theorem Run.hidden (path : Path S.hidden s t) (run : S.Run t order u) : S.Run s order u := by
  induction path with
  | nil => exact run
  | cons step _ ih => simpa [Option.isNone_iff_eq_none.1 step.2] using Run.cons step.1 (ih run)

theorem Run.split (run : S.Run s order u) : match (generalizing := false) order with
    | [] => Path S.hidden s u
    | port :: rest => ∃ a, Path S.hidden s a ∧
        ∃ move b, S.step a move b ∧ move.port == some port ∧ S.Run b rest u := by
  induction run with
  | nil => exact .nil
  | @cons s move t order u step run ih =>
    cases h : move.port with
    | some port => exact ⟨s, .nil, move, t, step, by simp [h], run⟩
    | none =>
      have first : S.hidden s move t := ⟨step, by simp [h]⟩
      cases order with
      | nil => exact .cons first ih
      | cons port rest => exact ih.imp fun _ ⟨path, more⟩ => ⟨.cons first path, more⟩

theorem run_nil : S.Run s [] t ↔ Path S.hidden s t := ⟨Run.split, (Run.hidden · .nil)⟩

theorem run_cons : S.Run s (port :: rest) u ↔ ∃ a, Path S.hidden s a ∧
    ∃ move b, S.step a move b ∧ move.port == some port ∧ S.Run b rest u :=
  ⟨Run.split, fun ⟨_, path, _, _, step, h, run⟩ =>
    .hidden path (by simpa [eq_of_beq h] using Run.cons step run)⟩

def decideCanPlay [E : Explorable S] (last : Condition α) :
    (moves : List String) → (s : σ) → Decidable (S.CanPlay last moves s)
  | [], s => inferInstanceAs (Decidable (S.meets last s))
  | name :: rest, s => orDiverge <| (E.next s).map fun arcs =>
    have := arcs.decideAny
      (fun x => (name = x.1.name ∨ name = x.1.name ++ x.1.detail) ∧ S.CanPlay last rest x.2)
      fun x => if h : name = x.1.name ∨ name = x.1.name ++ x.1.detail
        then @decidable_of_iff _ _ (and_iff_right h).symm (decideCanPlay last rest x.2)
        else isFalse (h ·.1)
    @decidable_of_iff _ _ Prod.exists this

instance [E : Explorable S] : Decidable (S.Legal quantifier given sequences last) :=
  let first := E.initial ()
  have := first.decideAny (S.meets given ·) inferInstance
  have := decideCanPlay (S := S) last
  have := (first.filter (S.meets given)).decideHolds
    (fun s => ∃ moves ∈ sequences, S.CanPlay last moves s) (fun _ => inferInstance) quantifier
  inferInstanceAs (Decidable (_ ∧ _))

instance [E : Explorable S] : Decidable S.HasInitialState :=
  @decidable_of_iff _ _ (by simp [HasInitialState])
    ((E.initial ()).decideAny (fun _ => True) inferInstance)

variable [DecidableEq σ] [Hashable σ]
open StateGraph

def runTest (G : StateGraph S.step roots) (c : Condition α) :
    (order : List Port) → Option (G.Test fun s => ∃ t, S.Run s order t ∧ S.meets c t)
  | [] => ((Test.of (S.meets c)).eventuallyBy (·.port.isNone)).map
      (·.cast fun _ => by simp only [run_nil])
  | port :: rest => do
    let test ← ((← runTest G c rest).before (·.port == some port)).eventuallyBy (·.port.isNone)
    return test.cast fun _ => by
      simp only [run_cons]
      exact ⟨fun ⟨a, path, m, b, step, h, t, run, last⟩ => ⟨t, ⟨a, path, m, b, step, h, run⟩, last⟩,
        fun ⟨t, ⟨a, path, m, b, step, h, run⟩, last⟩ => ⟨a, path, m, b, step, h, t, run, last⟩⟩

def goalTest (G : StateGraph S.step roots) : (goal : Goal α) → Option (G.Test (S.Achieves · goal))
  | .always c => (Test.of (S.meets c)).always
  | .unreachable c => (Test.of (S.meets c)).eventually.map Test.not
  | .reachable c => (Test.of (S.meets c)).eventually
  | .reachableAfter order c => runTest G c order
  | .staysReachable c => (Test.of (S.meets c)).eventually.bind Test.always

variable [E : Explorable S]

def decideSatisfies : Option (Decidable (S.Satisfies quantifier goal)) := do
  let first := E.initial ()
  let G ← search E.next first
  return @decidable_of_iff _ _ (by simp [Satisfies])
    (decideHolds first quantifier (Test.of fun _ => true) (← goalTest G goal))

instance : Decidable (S.Satisfies quantifier goal) := orDiverge decideSatisfies

instance : Decidable (S.SatisfiesFrom quantifier source within goal) := orDiverge do
  let first := E.initial ()
  let G ← search E.next first
  let isOrigin := S.meets (.all [source, within])
  let H : StateGraph (S.assuming within).step _ ← search
    (fun s => (G.memoised E.next s).map (·.filter (S.meets within ·.2))) (G.states.filter isOrigin)
  let achieves ← goalTest H goal
  let test : G.Test fun t => isOrigin t → (S.assuming within).Achieves t goal :=
    ⟨fun t => decide (isOrigin t → achieves.test t), fun t ht =>
      decide_eq_true_iff.trans (imp_congr_right fun h => achieves.spec t (H.root ⟨ht, h⟩))⟩
  return @decidable_of_iff _ _ (by simp only [SatisfiesFrom, and_imp, isOrigin])
    (decideHolds first quantifier (← (Test.of isOrigin).eventually) (← test.always))

instance : Decidable (HasCount S.initial n) := (E.initial ()).decideCount

instance : Decidable (HasCount S.IsReachable n) := orDiverge do
  let G ← search E.next (E.initial ())
  return HasCount.decide G.map.keys.length
    ⟨_, Std.HashMap.nodup_keys, rfl, fun s => Std.HashMap.mem_keys.trans (G.mem s)⟩

instance : Decidable (HasCount S.IsTransition n) := orDiverge do
  let G ← search E.next (E.initial ())
  return (G.transitions.cast (q := S.IsTransition) fun x => and_congr_left' (G.mem x.1)).decideCount

end System
