/-! ## Deciding the claims about ports

The subset construction turns a language into a deterministic automaton, on which the claims are
then decided. -/

/-- A deterministic automaton. For each node, `arcs` has the ports and their next nodes. -/
structure Diagram where
  arcs : List (List (Port × Nat))
  root : Option Nat

namespace Diagram
variable (d : Diagram)

def next (node : Option Nat) (port : Port) : Option Nat :=
  node.bind fun node => (d.arcs.getD node []).lookup port

def after (order : List Port) : Option Nat := order.foldl d.next d.root

def language : Language := fun order => (d.after order).isSome

instance : Decidable (d.language order) := inferInstanceAs (Decidable (_ = true))

theorem after_append : d.after (u ++ v) = v.foldl d.next (d.after u) := List.foldl_append

theorem foldl_none {order : List Port} : order.foldl d.next none = none := by
  induction order with
  | nil => rfl
  | cons _ _ ih => exact ih

theorem language_snoc : d.language (order ++ [port]) ↔ (d.next (d.after order) port).isSome := by
  rw [language, after_append]; rfl

def ports (node : Nat) : Listed fun port => (d.next (some node) port).isSome :=
  ⟨(d.arcs.getD node []).map (·.1), fun port => by
    simp only [next, Option.bind_some, List.lookup_isSome_iff, List.mem_map, beq_iff_eq,
      eq_comm (a := port)]⟩

/-- The product with another deterministic automaton, which has the step function `f`. -/
def product [DecidableEq κ] [Hashable κ] (f : κ → Port → κ) (first : κ) : Option (Listed
    fun x : Nat × κ => ∃ order, d.after order = some x.1 ∧ order.foldl f first = x.2) := do
  let G ← search
    (R := fun (x : Nat × κ) port y => d.next (some x.1) port = some y.1 ∧ f x.2 port = y.2)
    (fun x => some <| ((d.ports x.1).map fun port =>
      (port, (d.next (some x.1) port).getD 0, f x.2 port)).cast fun ⟨port, node, k⟩ => by
        cases h : d.next (some x.1) port <;> grind)
    (roots := fun x => d.root = some x.1 ∧ first = x.2)
    ⟨d.root.toList.map (·, first), fun ⟨_, _⟩ => by simp; grind⟩
  return G.states.cast fun x => by
    constructor
    · intro h
      obtain ⟨r, root, path⟩ := (G.mem x).1 h
      exact path.invariant (p := fun x : Nat × κ => ∃ w, d.after w = some x.1 ∧ w.foldl f first = x.2)
        ⟨[], root⟩ fun a port b ⟨w, h, k⟩ step => ⟨w ++ [port], by simpa [after_append, h, k]⟩
    · intro ⟨order, h⟩
      suffices ∀ node k, (∀ n, node = some n → (n, k) ∈ G.map) →
          order.foldl d.next node = some x.1 ∧ order.foldl f k = x.2 → x ∈ G.map from
        this _ _ (fun _ h => G.root ⟨h, rfl⟩) h
      clear h
      induction order with
      | nil => exact fun _ _ known ⟨h, k⟩ => (k ▸ known _ h : (x.1, x.2) ∈ _)
      | cons port rest ih =>
        refine fun node k known => ih _ _ fun n h => ?_
        cases node with
        | none => cases h
        | some node => exact G.step (known _ rfl) (l := port) ⟨h, rfl⟩

/-- Decides a property of all orders that depends only on the node of the product. -/
def decideAll [DecidableEq κ] [Hashable κ] {p : Language} (f : κ → Port → κ) (first : κ)
    (q : Option Nat → κ → Prop) [∀ n k, Decidable (q n k)]
    (h : ∀ order, q (d.after order) (order.foldl f first) ↔ p order) :
    Decidable (∀ order, d.language order → p order) := orDiverge do
  let nodes ← d.product f first
  return @decidable_of_iff _ _ (by
    simp only [language, Option.isSome_iff_exists, ← h]
    exact ⟨fun all w ⟨n, hn⟩ => hn ▸ all (n, _) ⟨w, hn, rfl⟩,
      fun all x ⟨w, hn, hk⟩ => hn ▸ hk ▸ all w ⟨_, hn⟩⟩)
    (nodes.decideAll (fun x => q (some x.1) x.2) inferInstance)

end Diagram

def System.languageOf (S : System σ α) (states : σ → Prop) : Language :=
  fun order => ∃ s, states s ∧ S.language s order

section
variable [DecidableEq σ] [Hashable σ] {S : System σ α}

/-- A set of states in a fixed order, up to equal hashes, so that equal sets are mostly equal lists. -/
def Listed.sorted {p : σ → Prop} (l : Listed p) : Listed p :=
  ⟨((l.distinct.1.list.map fun s => (hash s, s)).mergeSort (·.1 ≤ ·.1)).map (·.2), fun s => by
    simp [l.distinct.1.mem]⟩

/-- One step of the subset construction: the states just after each port move. -/
def IsSubsetArc (S : System σ α) (X : List σ) (port : Port) (Y : List σ) : Prop :=
  Y ≠ [] ∧ ∀ rest, S.languageOf (· ∈ Y) rest ↔ S.languageOf (· ∈ X) (port :: rest)

def subsetArcs (next : Successors S.step) (X : List σ) : Option { arcs : List (Port × List σ) //
    (∀ arc ∈ arcs, IsSubsetArc S X arc.1 arc.2) ∧
      ∀ port rest, S.languageOf (· ∈ X) (port :: rest) → ∃ arc ∈ arcs, arc.1 = port } := do
  -- A state is paired with the port that has just moved, and the search stops there.
  let G ← search (roots := fun x : Option Port × σ => x.1 = none ∧ x.2 ∈ X)
    (R := fun (x : Option Port × σ) move y => x.1 = none ∧ S.step x.2 move y.2 ∧ move.port = y.1)
    (fun x => if h : x.1 = none
      then (next x.2).map fun arcs => (arcs.map fun y => (y.1, y.1.port, y.2)).cast fun y =>
        ⟨fun ⟨_, step, e⟩ => e ▸ ⟨h, step, rfl⟩, fun ⟨_, step, e⟩ => ⟨(y.1, y.2.2), step, by rw [e]⟩⟩
      else some ⟨[], by simp [h]⟩)
    ⟨X.map (none, ·), fun ⟨_, _⟩ => by simp; grind⟩
  have key (port rest) : S.languageOf (fun t => (some port, t) ∈ G.map) rest ↔
      S.languageOf (· ∈ X) (port :: rest) := by
    constructor
    · intro ⟨t, ht, u, run⟩
      obtain ⟨⟨_, s⟩, ⟨rfl, hs⟩, path⟩ := (G.mem _).1 ht
      refine ⟨s, hs, u, path.invariant
        (p := fun x => ∀ w, S.Run x.2 w u → S.Run s (x.1.toList ++ w) u) (fun _ => id) ?_ rest run⟩
      intro a move b ih ⟨ha, step, hb⟩ w run
      simpa [ha, hb] using ih _ (.cons step run)
    · intro ⟨s, hs, u, run⟩
      obtain ⟨a, path, move, t, step, h, run⟩ := System.run_cons.1 run
      have : (none, a) ∈ G.map := path.invariant (p := fun a => (none, a) ∈ G.map) (G.root ⟨rfl, hs⟩)
        fun _ _ _ ha step => G.step ha ⟨rfl, step.1, Option.isNone_iff_eq_none.1 step.2⟩
      exact ⟨t, G.step this ⟨rfl, step, eq_of_beq h⟩, u, run⟩
  let exits := G.states.filter (·.1.isSome)
  let states (port : Port) : Listed fun t => (some port, t) ∈ G.map :=
    (((exits.filter (·.1 == some port)).map (·.2)).cast fun _ => by simp).sorted
  let ports : Listed fun port => ∃ t, (some port, t) ∈ G.map :=
    ⟨(exits.list.filterMap (·.1)).eraseDups, fun _ => by simp [exits.mem]⟩
  return ⟨ports.list.map fun port => (port, (states port).list), by
    simp only [List.forall_mem_map, ports.mem, IsSubsetArc, (states _).mem]
    exact fun port ⟨t, h⟩ => ⟨List.ne_nil_of_mem (((states port).mem t).2 h), key port⟩,
    fun port rest h => have ⟨t, ht, _⟩ := (key port rest).2 h
      ⟨_, List.mem_map_of_mem ((ports.mem port).2 ⟨t, ht⟩), rfl⟩⟩

/-- The nodes of the subset construction are sorted, so their first states tell most of them apart. -/
@[instance_reducible] def hashOfSubset : Hashable (List σ) := ⟨fun X => hash (X.length, X.head?)⟩
attribute [local instance] hashOfSubset

def diagramOf (next : Successors S.step) (first : Listed states) :
    Option { d : Diagram // d.language = S.languageOf states } := do
  let root := first.list
  -- A loop with no port records that the arcs of a node have been computed.
  let G ← search
    (R := fun X port Y => ∃ arcs ∈ subsetArcs next X,
      (port, Y) ∈ (none, X) :: arcs.1.map fun arc => (some arc.1, arc.2))
    (fun X => match h : subsetArcs next X with
      | none => none
      | some arcs => some ⟨(none, X) :: arcs.1.map fun arc => (some arc.1, arc.2), fun _ => by
          simp only [h, Option.mem_def, Option.some.injEq, exists_eq_left']⟩) (only root)
  let nodes := G.map.keys
  let row (X : List σ) := (G.arcsOf X).filterMap fun arc => arc.1.map (·, nodes.idxOf arc.2)
  let d : Diagram := ⟨nodes.map row, if root = [] then none else some (nodes.idxOf root)⟩
  if computed : ∀ X ∈ nodes, G.arcsOf X ≠ [] then some ⟨d, by
    have key (order : List Port) : ∀ X ∈ G.map, X ≠ [] →
        ((order.foldl d.next (some (nodes.idxOf X))).isSome ↔ S.languageOf (· ∈ X) order) := by
      induction order with
      | nil =>
        intro X _ h
        obtain ⟨s, hs⟩ := List.exists_mem_of_ne_nil X h
        exact iff_of_true rfl ⟨s, hs, s, .nil⟩
      | cons port rest ih =>
        intro X hX _
        have listed : X ∈ nodes := Std.HashMap.mem_keys.2 hX
        obtain ⟨_, loop⟩ := List.exists_mem_of_ne_nil _ (computed X listed)
        obtain ⟨arcs, found, _⟩ := (G.mem_arcsOf hX).1 loop
        have inRow (n) : (port, n) ∈ row X ↔ ∃ Y, (port, Y) ∈ arcs.1 ∧ nodes.idxOf Y = n := by
          simp only [row, List.mem_filterMap, G.mem_arcsOf hX, Option.mem_def.1 found,
            Option.mem_def, Option.some.injEq, exists_eq_left', Option.map_eq_some_iff]
          constructor
          · rintro ⟨⟨_, Y⟩, h, _, rfl, ⟨⟩⟩; exact ⟨Y, by simpa using h, rfl⟩
          · rintro ⟨Y, h, rfl⟩; exact ⟨(some port, Y), by simpa using h, _, rfl, rfl⟩
        have : d.next (some (nodes.idxOf X)) port = (row X).lookup port := by
          simp [Diagram.next, d, List.idxOf_lt_length_of_mem listed]
        rw [List.foldl_cons, this]
        cases h : (row X).lookup port with
        | none =>
          refine iff_of_false (by simp [d.foldl_none]) fun allowed => ?_
          obtain ⟨⟨_, Y⟩, arc, rfl⟩ := arcs.2.2 port rest allowed
          simpa using List.lookup_eq_none_iff.1 h _ ((inRow _).2 ⟨Y, arc, rfl⟩)
        | some n =>
          obtain ⟨_, _, e, _⟩ := List.lookup_eq_some_iff.1 h
          obtain ⟨Y, arc, rfl⟩ := (inRow n).1 (by simp [e])
          have hY := G.step hX (l := some port) (t := Y) ⟨arcs, found, by simpa using arc⟩
          exact (ih Y hY (arcs.2.1 _ arc).1).trans ((arcs.2.1 _ arc).2 rest)
    funext order
    rw [show states = (· ∈ root) from funext fun s => propext (first.mem s).symm]
    by_cases h : root = []
    · simp [Diagram.language, Diagram.after, show d.root = none from if_pos h, d.foldl_none,
        System.languageOf, h]
    · rw [← key order root (G.root rfl) h, ← show d.root = _ from if_neg h]; rfl⟩
  else none

/-- States that reach each other by hidden moves have one language, so one diagram does for all. -/
partial def diagramsOf (next : Successors S.step) : (states : List σ) → Option { ds : List Diagram //
    ∀ L, (∃ s ∈ states, S.language s = L) ↔ ∃ d ∈ ds, d.language = L }
  | [] => some ⟨[], by simp⟩
  | s :: rest => do
    let d ← diagramOf next (only s)
    let G : StateGraph S.hidden _ ← search (fun s => (next s).map (·.filter (·.1.port.isNone))) (only s)
    let returns ← (StateGraph.Test.of (G := G) (· == s)).eventually
    let ds ← diagramsOf next (rest.filter fun t => ¬ (t ∈ G.map ∧ returns.test t))
    return ⟨d.1 :: ds.1, fun L => by
      have first : d.1.language = S.language s := by rw [d.2]; funext; simp [System.languageOf]
      have same (t) (h : t ∈ G.map ∧ returns.test t) : S.language t = S.language s := by
        obtain ⟨_, rfl, there⟩ := (G.mem t).1 h.1
        obtain ⟨_, back, e⟩ := (returns.spec t h.1).1 h.2
        cases eq_of_beq e
        exact funext fun _ => propext ⟨.imp fun _ => .hidden there, .imp fun _ => .hidden back⟩
      simp only [List.mem_cons, exists_eq_or_imp, ← ds.2, first, List.mem_filter, decide_eq_true_eq]
      refine ⟨(·.elim .inl fun ⟨t, h, e⟩ => ?_), .imp_right fun ⟨t, h, e⟩ => ⟨t, h.1, e⟩⟩
      exact (Classical.em _).imp (fun k => (same t k).symm.trans e) fun k => ⟨t, ⟨h, k⟩, e⟩⟩

/-- A diagram can be computed for each of the variants, and for their union. -/
class HasDiagrams (variants : Language → Prop) where
  each : Unit → Option { ds : List Diagram // ∀ L, variants L ↔ ∃ d ∈ ds, d.language = L }
  whole : Unit → Option { d : Diagram // d.language = union variants }

instance System.hasDiagrams [E : Explorable S] : HasDiagrams S.variants where
  each _ := do
    let first := E.initial ()
    let ds ← diagramsOf ((← search E.next first).memoised E.next) first.list
    return ⟨ds.1, fun L => by simp only [← ds.2, System.variants, first.mem]⟩
  whole _ := do
    let first := E.initial ()
    let d ← diagramOf ((← search E.next first).memoised E.next) first
    return ⟨d.1, d.2.trans <| funext fun _ => propext
      ⟨fun ⟨s, h, k⟩ => ⟨_, ⟨s, h, rfl⟩, k⟩, fun ⟨_, ⟨s, h, e⟩, k⟩ => ⟨s, h, e ▸ k⟩⟩⟩

end
