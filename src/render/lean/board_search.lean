/-! ## Listing the moves on a board -/

def settled (rules : List Rule) (s : Position) : Option (Listed (Settles rules s)) :=
  -- Most games have no settling rules, and need no search here.
  if h : rules.isEmpty then some <| (only s).cast fun t => by
    cases List.isEmpty_iff.1 h
    exact ⟨(· ▸ ⟨.nil, rfl⟩), (·.1.invariant (p := (· = s)) rfl fun _ _ _ _ step => nomatch step.1)⟩
  else do
    let first (s : Position) := rules.find? (s.meets ·.before)
    let G ← search (R := fun s (rule : Rule) t => first s = some rule ∧ t = rule.apply s)
      (fun s => some ⟨(first s).toList.map fun rule => (rule, rule.apply s), fun ⟨_, _⟩ => by
        simp; grind⟩) (only s)
    return (G.states.filter fun t => (first t).isNone).cast fun t => by
      simp only [G.mem, exists_eq_left]; rfl

def Board.moved (board : Board) (s : Position) :
    Option (Listed fun x : String × Position => board.CanMove s x.1 x.2) := do
  let repeated ← Listed.bind ⟨board.everywhere, fun _ => .rfl⟩ fun x =>
    (settled x.2 s).map fun ends => (ends.filter (· != s)).map (x.1, ·)
  return ⟨(board.moves.filter (s.meets ·.2.before)).map (fun x => (x.1, x.2.apply s)) ++ repeated.list,
    fun (name, t) => by
      simp only [List.mem_append, List.mem_map, List.mem_filter, repeated.mem, bne_iff_ne]
      refine or_congr ⟨?_, ?_⟩ ⟨?_, ?_⟩
      · rintro ⟨x, ⟨h, k⟩, ⟨⟩⟩; exact ⟨x.2, h, k, rfl⟩
      · rintro ⟨_, h, k, ⟨⟩⟩; exact ⟨_, ⟨h, k⟩, rfl⟩
      · rintro ⟨x, h, _, k, ⟨⟩⟩; exact ⟨x.2, h, k⟩
      · rintro ⟨_, h, k⟩; exact ⟨_, h, _, k, rfl⟩⟩

instance {board : Board} : Explorable (board.system start) where
  initial _ := only start
  next s := do
    let arcs ← (← board.moved s).bind fun x => (settled board.settling x.2).map fun ends =>
      (ends.filter (!·.meets board.forbidden)).map fun t =>
        ({ name := x.1, port := board.turned s t : Move }, t)
    return arcs.cast fun (move, t) => by
      constructor
      · rintro ⟨x, h, _, ⟨k, allowed⟩, ⟨⟩⟩; exact ⟨x.2, h, k, by simpa using allowed, rfl⟩
      · intro ⟨_, h, k, allowed, e⟩
        exact ⟨(_, _), h, t, ⟨k, by simpa using allowed⟩, Prod.ext e.symm rfl⟩
