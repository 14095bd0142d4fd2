/-! ## Listing the moves of a constraint graph -/

/-- The remainder lets all the bits of a long state count. -/
instance : Hashable Configuration where
  hash s := mixHash (hash (s.sides % 4611686018427387847)) (hash (s.reversed % 4611686018427387847))

/-- An edge as one vertex sees it, with what it gives that vertex on each side. -/
structure Incidence where
  edge : Nat
  ifClear : Nat
  ifSet : Nat

structure Constraint where
  minInflow : Nat
  incident : List Incidence

def inflowOf (sides : Nat) : List Incidence → Nat
  | [] => 0
  | it :: rest => (if sides.testBit it.edge then it.ifSet else it.ifClear) + inflowOf sides rest

/-- An upper bound on the inflow, if only the edges with a bit in `known` are directed. -/
def mostInflow (known sides : Nat) : List Incidence → Nat
  | [] => 0
  | it :: rest => mostInflow known sides rest + if known.testBit it.edge
    then (if sides.testBit it.edge then it.ifSet else it.ifClear) else max it.ifSet it.ifClear

def Constraint.isMet (c : Constraint) (sides : Nat) : Bool := c.minInflow ≤ inflowOf sides c.incident

def Constraint.reads (c : Constraint) (e : Nat) : Bool := c.incident.any (·.edge = e)

theorem Constraint.isMet_congr {c : Constraint} (h : ∀ e, c.reads e → a.testBit e = b.testBit e) :
    c.isMet a = c.isMet b := by
  suffices ∀ l : List Incidence, (∀ it ∈ l, a.testBit it.edge = b.testBit it.edge) →
      inflowOf a l = inflowOf b l by
    rw [isMet, this _ fun it hit => h _ (List.any_eq_true.2 ⟨it, hit, by simp⟩), isMet]
  intro l
  induction l <;> simp_all [inflowOf]

theorem le_mostInflow : inflowOf sides l ≤ mostInflow known (sides &&& known) l := by
  induction l with
  | nil => exact Nat.le_refl _
  | cons it rest ih =>
    simp only [inflowOf, mostInflow, Nat.testBit_and]
    cases known.testBit it.edge <;> simp <;> split <;> omega

def mayBeMet (constraints : List Constraint) (known sides : Nat) : Bool :=
  constraints.all fun c => c.minInflow ≤ mostInflow known sides c.incident

theorem mayBeMet_filter {constraints : List Constraint} (legal : ∀ c ∈ constraints, c.isMet sides) :
    mayBeMet (constraints.filter f) known (sides &&& known) :=
  List.all_eq_true.2 fun c hc => decide_eq_true <|
    Nat.le_trans (of_decide_eq_true (legal c (List.mem_filter.1 hc).1)) le_mostInflow

/-- Whether these further edges can be directed, each as its constraints allow. -/
def canComplete (known sides : Nat) : List (Nat × List Constraint) → Bool
  | [] => true
  | (bit, readers) :: rest =>
    mayBeMet readers (known ||| bit) sides && canComplete (known ||| bit) sides rest ||
      mayBeMet readers (known ||| bit) (sides ||| bit) && canComplete (known ||| bit) (sides ||| bit) rest

theorem canComplete_of_legal {constraints : List Constraint} {edges : List Nat}
    (legal : ∀ c ∈ constraints, c.isMet sides) :
    canComplete known (sides &&& known) (edges.map fun e => (2 ^ e, constraints.filter (·.reads e))) := by
  induction edges generalizing known with
  | nil => rfl
  | cons e rest ih =>
    have : sides &&& (known ||| 2 ^ e) = sides &&& known ||| if sides.testBit e then 2 ^ e else 0 :=
      Nat.eq_of_testBit_eq fun i => by by_cases h : e = i <;> split <;> simp_all
    have both := And.intro (mayBeMet_filter (f := (·.reads e)) (known := known ||| 2 ^ e) legal)
      (ih (known := known ||| 2 ^ e))
    simp only [List.map_cons, canComplete, Bool.or_eq_true, Bool.and_eq_true]
    split at this <;> rw [this] at both
    · exact .inr both
    · exact .inl (by rwa [Nat.or_zero] at both)

/-- The small connected sets of later edges that touch edge `e` and lack the next edge. Their turn
comes late, so it pays to try them at once. Any choice of sets would be correct. -/
def postponed (constraints : List Constraint) (e : Nat) : List (List Nat) :=
  let later (c : Constraint) := c.incident.foldl (· ||| 1 <<< ·.edge) 0 >>> (e + 1)
  let all := constraints.map later
  let grow (set : Nat) := all.foldl (fun set it => if set &&& it = 0 then set else set ||| it) set
  let sets := (constraints.filter (·.reads e)).map fun c => Nat.repeat grow 4 (later c)
  ((sets.filter (· % 2 = 0)).map fun set =>
    ((List.range (set.log2 + 1)).filter set.testBit).map (· + e + 1)).filter (·.length ≤ 24)

namespace Graph
variable (g : Graph)

def constraint (v : Vertex) : Constraint where
  minInflow := v.minInflow
  incident := (g.edges.zipIdx.map fun (edge, e) => ⟨e, edge.inflow false v, edge.inflow true v⟩).filter
    fun it => it.ifClear + it.ifSet ≠ 0

def constraints : List Constraint := g.vertices.map g.constraint

theorem isLegal_iff : g.IsLegal s ↔ ∀ c ∈ g.constraints, c.isMet s.sides := by
  have same (v : Vertex) : inflowOf s.sides (g.constraint v).incident = g.inflow s v := by
    simp only [constraint, inflow]
    induction g.edges.zipIdx with
    | nil => rfl
    | cons x rest ih =>
      simp only [List.map_cons, List.filter_cons, List.sum_cons, ← ih]
      cases h : s.sides.testBit x.2 <;> split <;> simp_all [inflowOf]
  simp only [IsLegal, constraints, List.forall_mem_map, Constraint.isMet, same, decide_eq_true_eq]
  rfl

theorem sides_reverse : (g.reverse s e).sides.testBit i = (s.sides.testBit i ^^ decide (e = i)) := by
  simp [reverse, Nat.one_shiftLeft, Nat.testBit_two_pow]

/-- The steps of a graph that has only these constraints and these moves. -/
def Step (constraints : List Constraint) (moves : List (Move × Nat))
    (s : Configuration) (move : Move) (t : Configuration) : Prop :=
  ∃ e, (move, e) ∈ moves ∧ ¬ s.reversed.testBit e ∧ t = g.reverse s e ∧
    ∀ c ∈ constraints, c.isMet t.sides

theorem step_iff : (g.system start).step s move t ↔ g.Step g.constraints g.moves s move t := by
  simp only [system, Step, isLegal_iff]

/-- Each move, with the constraints that it could break. -/
def withReaders (constraints : List Constraint) (moves : List (Move × Nat)) :=
  moves.map fun x => (x, constraints.filter (·.reads x.2))

def successors {constraints moves} (table) (h : table = withReaders constraints moves) (s : Configuration) :
    Listed fun x : Move × Configuration => g.Step constraints moves s x.1 x.2 :=
  let unmet := constraints.filter (!·.isMet s.sides)
  ⟨table.filterMap fun ((move, e), readers) =>
    if s.reversed.testBit e then none else
    let t := g.reverse s e
    if readers.all (·.isMet t.sides) && unmet.all (·.isMet t.sides) then some (move, t) else none,
  fun (move, t) => by
    have key (e) : ((constraints.filter (·.reads e)).all (·.isMet (g.reverse s e).sides) &&
        unmet.all (·.isMet (g.reverse s e).sides)) ↔
        ∀ c ∈ constraints, c.isMet (g.reverse s e).sides := by
      have (c : Constraint) (h : ¬ c.reads e) : c.isMet (g.reverse s e).sides = c.isMet s.sides :=
        c.isMet_congr fun i hi => by simp [sides_reverse, show e ≠ i from fun k => h (k ▸ hi)]
      simp only [unmet, Bool.and_eq_true, List.all_eq_true, List.mem_filter]
      grind
    simp only [h, withReaders, List.filterMap_map, List.mem_filterMap, Function.comp, key, Step,
      Option.ite_none_left_eq_some, Option.ite_none_right_eq_some, Option.some.injEq]
    constructor
    · rintro ⟨x, hx, unused, legal, ⟨⟩⟩; exact ⟨x.2, hx, unused, rfl, legal⟩
    · rintro ⟨e, hx, unused, rfl, legal⟩; exact ⟨_, hx, unused, legal, rfl⟩⟩

/-- The ways to direct the first edges that may still be completed to an initial state. -/
def partialStates (constraints : List Constraint) (start : List Atom) : Nat → List Nat
  | 0 => [0]
  | e + 1 =>
    let readers := constraints.filter (·.reads e)
    let ahead := (postponed constraints e).map (·.map fun e => (2 ^ e, constraints.filter (·.reads e)))
    let known := 2 ^ (e + 1) - 1
    let bits := [false, true].filter fun side => .side e (!side) ∉ start
    ((partialStates constraints start e).flatMap fun low => bits.map (2 ^ e * ·.toNat + low)).filter
      fun sides => mayBeMet readers known sides && ahead.all (canComplete known sides)

theorem mem_partialStates {constraints : List Constraint} {s : Configuration} (given : start.all s.isTrue)
    (legal : ∀ c ∈ constraints, c.isMet s.sides) :
    s.sides % 2 ^ n ∈ partialStates constraints start n := by
  induction n with
  | zero => simp [partialStates, Nat.mod_one]
  | succ e ih =>
    simp only [partialStates, List.mem_filter, List.mem_flatMap, List.mem_map, decide_eq_true_eq]
    refine ⟨⟨_, ih, s.sides.testBit e, ⟨by simp, fun h => ?_⟩, ?_⟩, ?_⟩
    · simpa [Configuration.isTrue] using List.all_eq_true.1 given _ h
    · rw [Nat.mod_pow_succ, Nat.toNat_testBit, Nat.add_comm]
    · rw [← Nat.and_two_pow_sub_one_eq_mod, mayBeMet_filter legal, Bool.true_and, List.all_map]
      exact List.all_eq_true.2 fun _ _ => canComplete_of_legal legal

def initialStates (start : List Atom) : Listed (g.system start).initial :=
  let constraints := g.constraints
  ⟨((partialStates constraints start g.edges.length).map (⟨·, 0⟩)).filter fun s =>
    s.sides < 2 ^ g.edges.length ∧ start.all s.isTrue ∧ ∀ c ∈ constraints, c.isMet s.sides,
  fun s => by
    simp only [List.mem_filter, List.mem_map, decide_eq_true_eq, system, isLegal_iff]
    constructor
    · rintro ⟨⟨_, _, rfl⟩, bound, rest⟩; exact ⟨bound, rfl, rest⟩
    · intro ⟨bound, unused, given, legal⟩
      exact ⟨⟨_, mem_partialStates (n := g.edges.length) given legal,
        by simp only [Nat.mod_eq_of_lt bound, ← unused]⟩,
        bound, given, legal⟩⟩

instance explorable : Explorable (g.system start) :=
  let constraints := g.constraints
  let table := withReaders constraints g.moves
  { initial _ := g.initialStates start
    next s := some ((g.successors (constraints := constraints) table rfl s).cast fun _ => g.step_iff.symm) }

end Graph
