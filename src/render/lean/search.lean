/-! ## The search

Each function returns its result together with the proof that it is right. The search need not be
shown to end: it is `partial`, and its result is an `Option` so that its type has a value. -/

variable {σ α β γ κ : Type}

structure Listed (p : β → Prop) where
  list : List β
  mem : ∀ x, x ∈ list ↔ p x

def Listed.cast {p : β → Prop} (l : Listed p) (h : ∀ x, p x ↔ q x) : Listed q :=
  ⟨l.list, fun x => (l.mem x).trans (h x)⟩

def Listed.filter {p : β → Prop} (l : Listed p) (f : β → Bool) : Listed fun x => p x ∧ f x :=
  ⟨l.list.filter f, fun x => by rw [List.mem_filter, l.mem]⟩

def Listed.map {p : β → Prop} (l : Listed p) (f : β → γ) : Listed fun y => ∃ x, p x ∧ f x = y :=
  ⟨l.list.map f, fun y => by simp only [List.mem_map, l.mem]⟩

def flatMapListed {q : β → γ → Prop} (f : ∀ x, Option (Listed (q x))) :
    (list : List β) → Option (Listed fun y => ∃ x ∈ list, q x y)
  | [] => some ⟨[], by simp⟩
  | x :: rest => do
    let first ← f x
    let others ← flatMapListed f rest
    return ⟨first.list ++ others.list, by simp [first.mem, others.mem]⟩

def Listed.bind {p : β → Prop} {q : β → γ → Prop} (l : Listed p) (f : ∀ x, Option (Listed (q x))) :
    Option (Listed fun y => ∃ x, p x ∧ q x y) :=
  (flatMapListed f l.list).map (·.cast (by simp [l.mem]))

def Listed.distinct [DecidableEq β] [Hashable β] {p : β → Prop} (l : Listed p) :
    { l : Listed p // l.list.Nodup } :=
  ⟨⟨(Std.HashMap.unitOfList l.list).keys, fun x => by simp [l.mem]⟩, Std.HashMap.nodup_keys⟩

def Listed.decideAll {p : β → Prop} (l : Listed p) (q : β → Prop) (d : ∀ x, Decidable (q x)) :
    Decidable (∀ x, p x → q x) :=
  decidable_of_iff (∀ x ∈ l.list, q x) (by simp only [l.mem])

def Listed.decideAny {p : β → Prop} (l : Listed p) (q : β → Prop) (d : ∀ x, Decidable (q x)) :
    Decidable (∃ x, p x ∧ q x) :=
  decidable_of_iff (∃ x ∈ l.list, q x) (by simp only [l.mem])

def Listed.decideHolds {p : β → Prop} (l : Listed p) (q : β → Prop) (d : ∀ x, Decidable (q x)) :
    (quantifier : Quantifier) → Decidable (quantifier.Holds p q)
  | .every => l.decideAll q d
  | .some => l.decideAny q d

instance : Nonempty (Decidable p) := ⟨Classical.propDecidable p⟩

/-- No search returns `none`. If one did, this would give no answer rather than a wrong one. -/
partial def orDiverge (result : Option (Decidable p)) : Decidable p :=
  match result with
  | some answer => answer
  | none => orDiverge none

theorem Path.trans (h : Path R a b) (k : Path R b c) : Path R a c := by
  induction h with
  | nil => exact k
  | cons step _ ih => exact .cons step (ih k)

theorem Path.snoc (h : Path R a b) (step : R b l c) : Path R a c := h.trans (.cons step .nil)

theorem Path.invariant {p : σ → Prop} (h : Path R a b) (first : p a)
    (next : ∀ a l b, p a → R a l b → p b) : p b := by
  induction h with
  | nil => exact first
  | cons step _ ih => exact ih (next _ _ _ first step)

abbrev Successors (R : σ → β → σ → Prop) := (s : σ) → Option (Listed fun x : β × σ => R s x.1 x.2)

section
variable [DecidableEq σ] [Hashable σ] {R : σ → β → σ → Prop} {roots : σ → Prop}

/-- The states that can be reached from `roots`, each with its successors. -/
structure StateGraph (R : σ → β → σ → Prop) (roots : σ → Prop) where
  map : Std.HashMap σ (List (β × σ))
  mem : ∀ s, s ∈ map ↔ ∃ r, roots r ∧ Path R r s
  arcs : ∀ s (h : s ∈ map) x, x ∈ map[s] ↔ R s x.1 x.2

structure SearchInvariant (R : σ → β → σ → Prop) (roots : σ → Prop)
    (seen : Std.HashMap σ (List (β × σ))) (stack : List σ) : Prop where
  sound : ∀ s, s ∈ seen ∨ s ∈ stack → ∃ r, roots r ∧ Path R r s
  complete : ∀ t, roots t ∨ (∃ s ∈ seen, ∃ l, R s l t) → t ∈ seen ∨ t ∈ stack
  arcs : ∀ s (h : s ∈ seen) x, x ∈ seen[s] ↔ R s x.1 x.2

theorem SearchInvariant.skip (h : SearchInvariant R roots seen (s :: stack)) (old : s ∈ seen) :
    SearchInvariant R roots seen stack where
  sound t ht := h.sound t (ht.imp_right (.tail _))
  complete t ht := by
    rcases h.complete t ht with ht | _ | ⟨_, ht⟩
    · exact .inl ht
    · exact .inl old
    · exact .inr ht
  arcs := h.arcs

theorem SearchInvariant.expand (h : SearchInvariant R roots seen (s :: stack))
    (next : Listed fun x : β × σ => R s x.1 x.2) :
    SearchInvariant R roots (seen.insert s next.list) (next.list.map (·.2) ++ stack) where
  sound t ht := by
    simp only [Std.HashMap.mem_insert, beq_iff_eq, List.mem_append, List.mem_map, next.mem] at ht
    rcases ht with (rfl | ht) | ⟨x, step, rfl⟩ | ht
    · exact h.sound _ (.inr (.head _))
    · exact h.sound _ (.inl ht)
    · exact (h.sound s (.inr (.head _))).imp fun _ ⟨root, path⟩ => ⟨root, path.snoc step⟩
    · exact h.sound _ (.inr (.tail _ ht))
  complete t ht := by
    simp only [Std.HashMap.mem_insert, beq_iff_eq, List.mem_append, List.mem_map, next.mem] at ht ⊢
    have old (known : roots t ∨ ∃ s ∈ seen, ∃ l, R s l t) :
        (s = t ∨ t ∈ seen) ∨ (∃ x : β × σ, R s x.1 x.2 ∧ x.2 = t) ∨ t ∈ stack := by
      rcases h.complete t known with ht | _ | ⟨_, ht⟩
      · exact .inl (.inr ht)
      · exact .inl (.inl rfl)
      · exact .inr (.inr ht)
    rcases ht with root | ⟨u, rfl | hu, l, step⟩
    · exact old (.inl root)
    · exact .inr (.inl ⟨(l, t), step, rfl⟩)
    · exact old (.inr ⟨u, hu, l, step⟩)
  arcs t ht x := by
    rw [Std.HashMap.getElem_insert]
    split
    next same => cases eq_of_beq same; exact next.mem x
    next => exact h.arcs _ _ x

partial def searchFrom (next : Successors R) (seen : Std.HashMap σ (List (β × σ))) (stack : List σ)
    (h : SearchInvariant R roots seen stack) : Option (StateGraph R roots) :=
  match stack, h with
  | [], h =>
    have closed (t known) : t ∈ seen := (h.complete t known).resolve_right List.not_mem_nil
    some ⟨seen, fun s => ⟨fun hs => h.sound s (.inl hs), fun ⟨r, root, path⟩ =>
      path.invariant (closed r (.inl root)) fun a l b ha step => closed b (.inr ⟨a, ha, l, step⟩)⟩,
      h.arcs⟩
  | s :: stack, h =>
    if old : s ∈ seen then searchFrom next seen stack (h.skip old) else
    match next s with
    | none => none
    | some arcs => searchFrom next _ _ (h.expand arcs)

/-- A depth-first search. -/
def search (next : Successors R) (first : Listed roots) : Option (StateGraph R roots) :=
  searchFrom next ∅ first.list {
    sound := fun s h => ⟨s, (first.mem s).1 (by simpa using h), .nil⟩
    complete := fun s h => .inr ((first.mem s).2 (by simpa using h))
    arcs := fun s h => absurd h Std.HashMap.not_mem_empty }

def only (s : σ) : Listed (· = s) := ⟨[s], fun _ => List.mem_singleton⟩

namespace StateGraph
variable (G : StateGraph R roots)

theorem root (h : roots s) : s ∈ G.map := (G.mem s).2 ⟨s, h, .nil⟩

theorem path (h : s ∈ G.map) (path : Path R s t) : t ∈ G.map :=
  (G.mem t).2 (((G.mem s).1 h).imp fun _ ⟨root, first⟩ => ⟨root, first.trans path⟩)

theorem step (h : s ∈ G.map) (step : R s l t) : t ∈ G.map := G.path h (.cons step .nil)

def states : Listed (· ∈ G.map) := ⟨G.map.keys, fun _ => Std.HashMap.mem_keys⟩

def arcsOf (s : σ) : List (β × σ) := G.map.getD s []

theorem mem_arcsOf (h : s ∈ G.map) : x ∈ G.arcsOf s ↔ R s x.1 x.2 := by
  rw [arcsOf, ← Std.HashMap.getElem_eq_getD (h' := h), G.arcs]

def transitions : Listed fun x : σ × β × σ => x.1 ∈ G.map ∧ R x.1 x.2.1 x.2.2 :=
  ⟨G.map.keys.flatMap fun s => (G.arcsOf s).map (s, ·), fun x => by
    simp only [List.mem_flatMap, Std.HashMap.mem_keys, List.mem_map]
    exact ⟨fun ⟨s, hs, y, hy, e⟩ => e ▸ ⟨hs, (G.mem_arcsOf hs).1 hy⟩,
      fun ⟨hs, h⟩ => ⟨_, hs, x.2, (G.mem_arcsOf hs).2 h, rfl⟩⟩⟩

/-- The same as `next`, but looked up where the search has been. -/
def memoised (next : Successors R) : Successors R := fun s =>
  if h : s ∈ G.map then some ⟨G.map[s], G.arcs s h⟩ else next s

/-- A test of `p` that is right in every state of the graph. -/
structure Test (p : σ → Prop) where
  test : σ → Bool
  spec : ∀ s ∈ G.map, test s ↔ p s

variable {G}

def Test.of (f : σ → Bool) : G.Test (f ·) := ⟨f, fun _ _ => .rfl⟩

def Test.cast (t : G.Test p) (h : ∀ s, p s ↔ q s) : G.Test q :=
  ⟨t.test, fun s hs => (t.spec s hs).trans (h s)⟩

def Test.not (t : G.Test p) : G.Test (¬ p ·) :=
  ⟨(!t.test ·), fun s hs => by rw [← t.spec s hs]; simp⟩

def Test.before (t : G.Test p) (f : β → Bool) : G.Test fun s => ∃ l u, R s l u ∧ f l ∧ p u :=
  ⟨fun s => (G.arcsOf s).any fun x => f x.1 && t.test x.2, fun s hs => by
    simp only [List.any_eq_true, G.mem_arcsOf hs, Bool.and_eq_true, Prod.exists]
    exact exists_congr fun l => exists_congr fun u => and_congr_right fun step =>
      and_congr_right fun _ => t.spec u (G.step hs step)⟩

def predecessors (arcs : List (σ × β × σ)) (known : Std.HashMap σ (List (β × σ))) :=
  arcs.foldl (fun known (s, l, t) => known.insert t ((l, s) :: known.getD t [])) known

theorem mem_predecessors {arcs : List (σ × β × σ)} :
    x ∈ (predecessors arcs known).getD t [] ↔ (x.2, x.1, t) ∈ arcs ∨ x ∈ known.getD t [] := by
  induction arcs generalizing known with
  | nil => simp [predecessors]
  | cons arc arcs ih =>
    refine (ih (known := known.insert _ _)).trans ?_
    rw [Std.HashMap.getD_insert]
    grind

/-- A backward search for the states from which steps with labels in `f` lead to `p`. -/
def Test.eventuallyBy (t : G.Test p) (f : β → Bool) :
    Option (G.Test fun s => ∃ u, Path (fun a l b => R a l b ∧ f l) s u ∧ p u) := do
  let table := Thunk.mk fun _ => predecessors (G.transitions.filter (f ·.2.1)).list ∅
  let B ← search (R := fun b l a => (a ∈ G.map ∧ R a l b) ∧ f l)
    (fun b => some ⟨table.get.getD b [], fun x =>
      mem_predecessors.trans (by simp [(G.transitions.filter _).mem])⟩)
    (G.states.filter t.test)
  return ⟨(· ∈ B.map), fun s hs => by
    rw [decide_eq_true_iff]
    constructor
    · intro h
      obtain ⟨u, ⟨hu, found⟩, path⟩ := (B.mem s).1 h
      exact ⟨u, path.invariant (p := (Path _ · u)) .nil fun _ _ _ rest step =>
        .cons ⟨step.1.2, step.2⟩ rest, (t.spec u hu).1 found⟩
    · intro ⟨u, path, found⟩
      induction path with
      | nil => exact B.root ⟨hs, (t.spec _ hs).2 found⟩
      | cons step _ ih => exact B.step (ih (G.step hs step.1) found) ⟨⟨hs, step.1⟩, step.2⟩⟩

def Test.eventually (t : G.Test p) : Option (G.Test fun s => ∃ u, Path R s u ∧ p u) :=
  (t.eventuallyBy fun _ => true).map (·.cast (by simp))

def Test.always (t : G.Test p) : Option (G.Test fun s => ∀ u, Path R s u → p u) :=
  t.not.eventually.map (·.not.cast (by simp))

def decideHolds (first : Listed roots) (quantifier : Quantifier) (among : G.Test p) (t : G.Test q) :
    Decidable (quantifier.Holds (fun s => roots s ∧ p s) q) :=
  have := (first.filter among.test).decideHolds (t.test ·) inferInstance quantifier
  decidable_of_iff (quantifier.Holds (fun s => roots s ∧ among.test s) (t.test ·)) (by
    have hp (s h) := among.spec s (G.root h)
    have hq (s h) := t.spec s (G.root h)
    cases quantifier <;> simp only [Quantifier.Holds] <;> grind)

end StateGraph
end
