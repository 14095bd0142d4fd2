/-! ## A diagram can stand in for a part

A decomposition cuts a graph into parts and a remainder. An edge is *inner* if it lies within one
part, and *outer* if not. The reduced system has only the outer edges, and a node of a diagram in
place of each part. `Decomposition.substitution` proves that it has the runs of the whole graph,
provided that each part has the language of its diagram. So parts with equal diagrams can stand in
for each other.

Nothing in a decomposition is trusted: `Decomposition.IsValid` is checked. -/

/-- The bits of the given edges. -/
def Configuration.only (s : Configuration) (edges : Nat) : Configuration :=
  ⟨s.sides &&& edges, s.reversed &&& edges⟩

structure Subgraph where
  vertices : List String
  /-- It has a bit for each edge with an end in the part. -/
  edges : Nat
  /-- The outer ones of these edges. They are the labels of the diagram. -/
  ports : List Port
  arcs : List (List (Port × Nat))
  /-- For each way to direct the part's edges at a start, the node of the diagram. -/
  roots : List (Nat × Nat)
  deriving DecidableEq

structure Decomposition where
  /-- It has a bit for each outer edge. -/
  outer : Nat
  parts : List Subgraph

namespace Subgraph
variable (p : Subgraph)

def language (node : Option Nat) : Language := Diagram.language ⟨p.arcs, node⟩

def advance (edge : Port) (node : Option Nat) : Option Nat :=
  if edge ∈ p.ports then Diagram.next ⟨p.arcs, none⟩ node edge else node

def constraints (g : Graph) := (g.vertices.filter (·.name ∈ p.vertices)).map g.constraint

theorem language_advance : p.language (p.advance edge node) rest ↔
    p.language node (if edge ∈ p.ports then edge :: rest else rest) := by
  unfold advance; split <;> rfl

end Subgraph

theorem Graph.only_reverse (g : Graph) {s : Configuration} {kept : Nat} :
    (g.reverse s e).only kept = if kept.testBit e then g.reverse (s.only kept) e else s.only kept := by
  cases h : kept.testBit e <;> cases bounded : g.bounded <;>
    simp only [Configuration.only, reverse, bounded, Nat.one_shiftLeft, Bool.false_eq_true, ↓reduceIte,
      Configuration.mk.injEq, and_true] <;> (try constructor) <;>
    refine Nat.eq_of_testBit_eq fun i => ?_ <;> by_cases k : e = i <;>
    simp_all

namespace Decomposition
variable (D : Decomposition) (g : Graph)

def remainder := (g.vertices.filter fun v => ∀ p ∈ D.parts, v.name ∉ p.vertices).map g.constraint

def movesOf (p : Subgraph) : List (Move × Nat) :=
  (g.moves.filter (p.edges.testBit ·.2)).map fun x =>
    ({ x.1 with port := if D.outer.testBit x.2 then some x.1.name else none }, x.2)

/-- A part on its own, with its outer edges as ports. -/
def alone (p : Subgraph) : System Configuration Empty :=
  ⟨fun _ => False, g.Step (p.constraints g) (D.movesOf g p), nofun⟩

def abstract (s : Configuration) : Configuration × List (Option Nat) :=
  (s.only D.outer, D.parts.map fun p => p.roots.lookup (s.only p.edges).sides)

def reduced (start : List Atom) : System (Configuration × List (Option Nat)) Atom where
  initial r := ∃ s, (g.system start).initial s ∧ D.abstract s = r
  step r move t := g.Step (D.remainder g) (g.moves.filter (D.outer.testBit ·.2)) r.1 move t.1 ∧
    t.2 = D.parts.zipWith (·.advance move.name) r.2 ∧ t.2.all Option.isSome
  isTrue r := r.1.isTrue

def isVisible : Atom → Bool
  | .side e _ | .reversed e => D.outer.testBit e
  | .node .. => true

/-- The sets of edges are what they are said to be, and the names tell the edges apart. -/
def Separates : Prop :=
  (∀ p ∈ D.parts, ∀ c ∈ p.constraints g, ∀ it ∈ c.incident, p.edges.testBit it.edge) ∧
  (∀ c ∈ D.remainder g, ∀ it ∈ c.incident, D.outer.testBit it.edge) ∧
  (∀ x ∈ g.moves, ¬ D.outer.testBit x.2 → x.1.port = none ∧
    ∀ p ∈ D.parts, p.edges.testBit x.2 → ∀ q ∈ D.parts, q.edges.testBit x.2 → q = p) ∧
  (∀ x ∈ g.moves, D.outer.testBit x.2 → ∀ p ∈ D.parts, x.1.name ∈ p.ports ↔ p.edges.testBit x.2) ∧
  ∀ x ∈ g.moves, ∀ y ∈ g.moves, x.1.name = y.1.name → x.2 = y.2

/-- From each initial state, each part has the language of its diagram. -/
def IsValid (start : List Atom) : Prop :=
  D.Separates g ∧ ∀ p ∈ D.parts, ∀ s, (g.system start).initial s →
    (D.alone g p).language (s.only p.edges) = p.language (p.roots.lookup (s.only p.edges).sides)

variable {D g} {s t : Configuration} {assumed : Condition Atom}

theorem holds_only {c : Condition Atom} (h : c.readsOnly D.isVisible) :
    c.holds (s.only D.outer).isTrue = c.holds s.isTrue :=
  c.holds_congr (fun atom => by
    cases atom <;> simp +contextual [isVisible, Configuration.isTrue, Configuration.only]) h

theorem isLegal_iff (h : D.Separates g) : g.IsLegal s ↔
    (∀ c ∈ D.remainder g, c.isMet (s.only D.outer).sides) ∧
      ∀ p ∈ D.parts, ∀ c ∈ p.constraints g, c.isMet (s.only p.edges).sides := by
  have same {c : Constraint} {edges : Nat} (h : ∀ it ∈ c.incident, edges.testBit it.edge) :
      c.isMet (s.only edges).sides = c.isMet s.sides := c.isMet_congr fun e reads => by
    obtain ⟨it, mem, k⟩ := List.any_eq_true.1 reads
    simp [Configuration.only, ← of_decide_eq_true k, h it mem]
  rw [g.isLegal_iff]
  constructor
  · intro legal
    have sub {f} (c) (hc : c ∈ (g.vertices.filter f).map g.constraint) :=
      legal c (List.map_subset _ List.filter_sublist.subset hc)
    exact ⟨fun c hc => (same (h.2.1 c hc)).trans (sub c hc),
      fun p hp c hc => (same (h.1 p hp c hc)).trans (sub c hc)⟩
  · intro ⟨outside, inside⟩
    refine List.forall_mem_map.2 fun v hv => ?_
    by_cases k : ∃ p ∈ D.parts, v.name ∈ p.vertices
    · obtain ⟨p, hp, k⟩ := k
      have hc : g.constraint v ∈ p.constraints g := List.mem_map_of_mem (by simp [hv, k])
      exact same (h.1 p hp _ hc) ▸ inside p hp _ hc
    · have hc : g.constraint v ∈ D.remainder g := List.mem_map_of_mem (by simpa [hv] using k)
      exact same (h.2.1 _ hc) ▸ outside _ hc

theorem unused_only {edges : Nat} (h : edges.testBit e) :
    (s.only edges).reversed.testBit e = s.reversed.testBit e := by simp [Configuration.only, h]

theorem zipWith_map {f : Subgraph → Option Nat} :
    D.parts.zipWith (·.advance edge) (D.parts.map f) = D.parts.map fun p => p.advance edge (f p) := by
  rw [List.zipWith_map_right, List.zipWith_self]

/-- The reduced system can follow the graph, as long as each diagram allows all that its part does. -/
theorem follows (h : D.Separates g) (reads : assumed.readsOnly D.isVisible)
    (run : ((g.system start).assuming assumed).Run s order t) : ∀ f : Subgraph → Option Nat,
    (∀ p ∈ D.parts, Refines ((D.alone g p).language (s.only p.edges)) (p.language (f p))) →
    ∃ nodes, ((D.reduced g start).assuming assumed).Run
      (s.only D.outer, D.parts.map f) order (t.only D.outer, nodes) := by
  induction run with
  | nil => exact fun _ _ => ⟨_, .nil⟩
  | @cons s move _ order t step _ ih =>
    obtain ⟨⟨e, mem, unused, rfl, legal⟩, meets⟩ := step
    obtain ⟨outside, inside⟩ := (isLegal_iff h).1 legal
    intro f allows
    have key (p) (hp : p ∈ D.parts) (w) : (D.alone g p).language ((g.reverse s e).only p.edges) w →
        p.language (f p) (if p.edges.testBit e ∧ D.outer.testBit e then move.name :: w else w) := by
      intro ⟨u, run⟩
      refine allows p hp _ ⟨u, ?_⟩
      by_cases k : p.edges.testBit e
      · have := System.Run.cons (S := D.alone g p) (s := s.only p.edges)
          ⟨e, List.mem_map_of_mem (List.mem_filter.2 ⟨mem, k⟩), by rwa [unused_only k],
            by rw [g.only_reverse, if_pos k], inside p hp⟩ run
        by_cases outer : D.outer.testBit e <;> simpa [k, outer] using this
      · simpa [g.only_reverse, k] using run
    by_cases outer : D.outer.testBit e
    · have next (p) (hp : p ∈ D.parts) : Refines ((D.alone g p).language ((g.reverse s e).only p.edges))
          (p.language (p.advance move.name (f p))) := fun w k => by
        simpa only [p.language_advance, h.2.2.2.1 _ mem outer p hp, outer, and_true] using key p hp w k
      obtain ⟨nodes, rest⟩ := ih _ next
      refine ⟨nodes, .cons (move := move)
        (t := ((g.reverse s e).only D.outer, D.parts.map fun p => p.advance move.name (f p)))
        ⟨⟨⟨e, List.mem_filter.2 ⟨mem, outer⟩, by rwa [unused_only outer],
        by rw [g.only_reverse, if_pos outer], outside⟩, zipWith_map.symm, ?_⟩,
        (holds_only reads).trans meets⟩ rest⟩
      exact List.all_eq_true.2 (List.forall_mem_map.2 fun p hp => next p hp [] ⟨_, .nil⟩)
    · have := ih f fun p hp w k => by simpa [outer] using key p hp w k
      simpa [show move.port = none from (h.2.2.1 _ mem outer).1, g.only_reverse, outer] using this

/-- The graph can make the hidden moves of one part, and they change nothing outside that part. -/
theorem lift (h : D.Separates g) (reads : assumed.readsOnly D.isVisible) (hp : p ∈ D.parts)
    (legal : g.IsLegal s) (meets : assumed.holds s.isTrue)
    (path : Path (D.alone g p).hidden (s.only p.edges) last) :
    ∃ t, t.only p.edges = last ∧ ((g.system start).assuming assumed).Run s [] t ∧ g.IsLegal t ∧
      t.only D.outer = s.only D.outer ∧ ∀ q ∈ D.parts, q ≠ p → t.only q.edges = s.only q.edges := by
  apply path.invariant (p := fun last => ∃ t : Configuration, t.only p.edges = last ∧ _)
  · exact ⟨s, rfl, .nil, legal, rfl, fun _ _ _ => rfl⟩
  rintro _ _ _ ⟨t, rfl, run, legal, outer, others⟩ ⟨⟨e, mem, unused, rfl, met⟩, hidden⟩
  obtain ⟨⟨move, e⟩, own, ⟨⟩⟩ := List.mem_map.1 mem
  obtain ⟨mem, own⟩ := List.mem_filter.1 own
  have inner : ¬ D.outer.testBit e := by simpa using hidden
  obtain ⟨silent, alone⟩ := h.2.2.1 _ mem inner
  have here : (g.reverse t e).only p.edges = g.reverse (t.only p.edges) e := by
    rw [g.only_reverse, if_pos own]
  have around : (g.reverse t e).only D.outer = t.only D.outer := by rw [g.only_reverse, if_neg inner]
  have beside (q) (hq : q ∈ D.parts) (k : q ≠ p) : (g.reverse t e).only q.edges = t.only q.edges := by
    rw [g.only_reverse, if_neg (mt (alone p hp own q hq) k)]
  have legal : g.IsLegal (g.reverse t e) := by
    obtain ⟨outside, inside⟩ := (isLegal_iff h).1 legal
    refine (isLegal_iff h).2 ⟨around ▸ outside, fun q hq => ?_⟩
    by_cases k : q = p
    · rwa [k, here]
    · exact beside q hq k ▸ inside q hq
  refine ⟨_, here, ?_, legal, around.trans outer, fun q hq k => (beside q hq k).trans (others q hq k)⟩
  have meets : assumed.holds (g.reverse t e).isTrue := by
    rwa [← holds_only reads, around, outer, holds_only reads]
  simpa [show move.port = none from silent] using
    run.append (.cons (move := move) ⟨⟨e, mem, by rwa [← unused_only own], rfl, legal⟩, meets⟩ .nil)

/-- The parts can make their hidden moves one after the other. -/
theorem liftAll (h : D.Separates g) (reads : assumed.readsOnly D.isVisible) (legal : g.IsLegal s)
    (meets : assumed.holds s.isTrue) (IsReady : Subgraph → Configuration → Prop)
    (paths : ∀ p ∈ D.parts, ∃ last, Path (D.alone g p).hidden (s.only p.edges) last ∧ IsReady p last)
    (done : List Subgraph) :
    ∃ t, ((g.system start).assuming assumed).Run s [] t ∧ g.IsLegal t ∧
      t.only D.outer = s.only D.outer ∧ ∀ p ∈ D.parts,
        if p ∈ done then IsReady p (t.only p.edges) else t.only p.edges = s.only p.edges := by
  induction done with
  | nil => exact ⟨s, .nil, legal, rfl, by simp⟩
  | cons p done ih =>
    obtain ⟨t, run, legal, outer, each⟩ := ih
    by_cases k : p ∈ D.parts ∧ p ∉ done
    · obtain ⟨_, path, ready⟩ := paths p k.1
      rw [← cast (if_neg k.2) (each p k.1)] at path
      obtain ⟨u, rfl, more, legal, around, others⟩ := lift (start := start) h reads k.1 legal
        (by rwa [← holds_only reads, outer, holds_only reads]) path
      refine ⟨u, run.append more, legal, around.trans outer, fun q hq => ?_⟩
      by_cases same : q = p
      · simpa [same] using ready
      · simpa [same, others q hq same] using each q hq
    · refine ⟨t, run, legal, outer, fun q hq => ?_⟩
      have : q ∈ p :: done ↔ q ∈ done := by grind
      simpa only [this] using each q hq

/-- A run of the reduced system asks a word of each diagram. If the parts can play these words, the
graph can follow the run. -/
theorem leads (h : D.Separates g) (reads : assumed.readsOnly D.isVisible)
    (run : ((D.reduced g start).assuming assumed).Run r order last) :
    ∀ f : Subgraph → Option Nat, r.2 = D.parts.map f → (∀ p ∈ D.parts, p.language (f p) []) →
    ∃ word : Subgraph → List Port, (∀ p ∈ D.parts, p.language (f p) (word p)) ∧
      ∀ s, g.IsLegal s → assumed.holds s.isTrue → s.only D.outer = r.1 →
        (∀ p ∈ D.parts, (D.alone g p).language (s.only p.edges) (word p)) →
        ∃ t, ((g.system start).assuming assumed).Run s order t ∧ t.only D.outer = last.1 := by
  induction run with
  | nil => exact fun _ _ alive => ⟨fun _ => [], alive, fun s _ _ same _ => ⟨s, .nil, same⟩⟩
  | @cons r move next order last step _ ih =>
    obtain ⟨⟨⟨e, mem, unused, moved, outside⟩, nodes, alive⟩, meetsNext⟩ := step
    obtain ⟨mem, outer⟩ := List.mem_filter.1 mem
    intro f hf _
    rw [hf, zipWith_map] at nodes
    obtain ⟨word, allowed, rest⟩ :=
      ih _ nodes (List.forall_mem_map.1 (List.all_eq_true.1 (nodes ▸ alive)))
    refine ⟨_, fun p hp => p.language_advance.1 (allowed p hp), fun s legal meets same plays => ?_⟩
    obtain ⟨t, first, legal, around, ready⟩ := liftAll (start := start) h reads legal meets
      (fun p now => if p.edges.testBit e
        then (∀ c ∈ p.constraints g, c.isMet (g.reverse now e).sides) ∧
          (D.alone g p).language (g.reverse now e) (word p)
        else (D.alone g p).language now (word p))
      (fun p hp => by
        obtain ⟨u, run⟩ := plays p hp
        simp only [h.2.2.2.1 _ mem outer p hp] at run
        split at run
        next own =>
          obtain ⟨now, path, _, _, ⟨_, other, _, rfl, met⟩, port, run⟩ := System.run_cons.1 run
          obtain ⟨x, known, ⟨⟩⟩ := List.mem_map.1 other
          have : x.2 = e := h.2.2.2.2 x (List.mem_filter.1 known).1 _ mem (by simp_all)
          exact ⟨now, path, by rw [if_pos own, ← this]; exact ⟨met, u, run⟩⟩
        next own => exact ⟨_, .nil, by rw [if_neg own]; exact ⟨u, run⟩⟩) D.parts
    have there : (g.reverse t e).only D.outer = next.1 := by
      rw [g.only_reverse, if_pos outer, around, same, moved]
    have each (p) (hp : p ∈ D.parts) :
        (∀ c ∈ p.constraints g, c.isMet ((g.reverse t e).only p.edges).sides) ∧
          (D.alone g p).language ((g.reverse t e).only p.edges) (word p) := by
      have ready := cast (if_pos hp) (ready p hp)
      rw [g.only_reverse]
      split
      next own => exact cast (if_pos own) ready
      next own => exact ⟨((isLegal_iff h).1 legal).2 p hp, cast (if_neg own) ready⟩
    have legal := (isLegal_iff h).2 ⟨there ▸ outside, fun p hp => (each p hp).1⟩
    have meets : assumed.holds (g.reverse t e).isTrue := by
      rw [← holds_only reads, there]; exact meetsNext
    obtain ⟨u, run, final⟩ := rest _ legal meets there fun p hp => (each p hp).2
    exact ⟨u, first.append (.cons (move := move)
      ⟨⟨e, mem, by rwa [← unused_only outer, around, same], rfl, legal⟩, meets⟩ run), final⟩

/-- A graph has the same runs, as its outer edges show them, when diagrams stand in for its parts. -/
theorem substitution (valid : D.IsValid g start) (reads : assumed.readsOnly D.isVisible) :
    ((D.reduced g start).assuming assumed).Abstracts ((g.system start).assuming assumed)
      D.isVisible := by
  refine ⟨D.abstract, fun r => ⟨?_, ?_⟩, fun s ⟨initial, meets⟩ c visible order => ⟨?_, ?_⟩⟩
  · rintro ⟨⟨s, h, rfl⟩, meets⟩; exact ⟨s, ⟨h, (holds_only reads).symm.trans meets⟩, rfl⟩
  · rintro ⟨s, ⟨h, meets⟩, rfl⟩; exact ⟨⟨s, h, rfl⟩, (holds_only reads).trans meets⟩
  · intro ⟨r, run, found⟩
    obtain ⟨word, allowed, rest⟩ := leads valid.1 reads run _ rfl
      fun p hp => valid.2 p hp s initial ▸ ⟨_, .nil⟩
    obtain ⟨t, run, final⟩ := rest s initial.2.2.2 meets rfl
      fun p hp => valid.2 p hp s initial ▸ allowed p hp
    exact ⟨t, run, (holds_only visible).symm.trans (final ▸ found)⟩
  · intro ⟨t, run, found⟩
    obtain ⟨_, run⟩ := follows valid.1 reads run _ fun p hp w => (valid.2 p hp s initial ▸ ·)
    exact ⟨_, run, (holds_only visible).trans found⟩

instance : Decidable (D.Separates g) := by
  refine @instDecidableAnd _ _ ?_ (@instDecidableAnd _ _ ?_ (@instDecidableAnd _ _ ?_ ?_)) <;>
    infer_instance

instance : Decidable (D.IsValid g start) :=
  let first := g.initialStates start
  have (p : Subgraph) : Decidable (∀ s, (g.system start).initial s →
      (D.alone g p).language (s.only p.edges) = p.language (p.roots.lookup (s.only p.edges).sides)) :=
    let constraints := p.constraints g
    let table := Graph.withReaders constraints (D.movesOf g p)
    have := (first.map (·.only p.edges)).distinct.1.decideAll
      (fun s => (D.alone g p).language s = p.language (p.roots.lookup s.sides)) fun s => orDiverge do
        let next : Successors (D.alone g p).step := fun s =>
          some (g.successors (constraints := constraints) table rfl s)
        let d ← diagramOf ((← search next (only s)).memoised next) (only s)
        have same : (D.alone g p).language s = d.1.language := by
          rw [d.2]; funext; simp [System.languageOf]
        return @decidable_of_iff _ _ (by rw [same]; rfl)
          (@Diagram.decideSame d.1 ⟨p.arcs, p.roots.lookup s.sides⟩)
    @decidable_of_iff _ _ ⟨fun h s k => h _ ⟨s, k, rfl⟩, fun h _ ⟨s, k, e⟩ => e ▸ h s k⟩ this
  inferInstanceAs (Decidable (_ ∧ _))

instance : Explorable (D.reduced g start) :=
  let constraints := D.remainder g
  let table := Graph.withReaders constraints (g.moves.filter (D.outer.testBit ·.2))
  { initial _ := ((g.initialStates start).map D.abstract).distinct.1
    next r := some <| (((g.successors (constraints := constraints) table rfl r.1).map fun x =>
      (x.1, x.2, D.parts.zipWith (·.advance x.1.name) r.2)).filter (·.2.2.all Option.isSome)).cast
        fun (move, t, nodes) => by
          constructor
          · rintro ⟨⟨_, step, ⟨⟩⟩, alive⟩; exact ⟨step, rfl, alive⟩
          · exact fun ⟨step, e, alive⟩ => ⟨⟨(move, t), step, by rw [← e]⟩, alive⟩ }

end Decomposition

/-- The graph has a decomposition that is valid at these starts. -/
class Decomposed (g : Graph) where
  decomposition : Decomposition
  starts : List (List Atom)
  valid : ∀ start ∈ starts, decomposition.IsValid g start

instance Decomposed.assuming {g : Graph} [D : Decomposed g] :
    ((g.system start).assuming assumed).HasAbstraction (Configuration × List (Option Nat)) where
  find := if h : start ∈ D.starts ∧ assumed.readsOnly D.decomposition.isVisible
    then some ⟨_, inferInstance, _, Decomposition.substitution (D.valid _ h.1) h.2⟩ else none

instance {g : Graph} [Decomposed g] :
    (g.system start).HasAbstraction (Configuration × List (Option Nat)) :=
  System.assuming_nothing (S := g.system start) ▸ Decomposed.assuming
