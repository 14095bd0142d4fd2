/-! ## Listing the traversals of a network -/

namespace Network
variable (network : Network)

def crossings : Successors network.Cross := fun s => some
  ⟨(network.parts.zipIdx.filter (·.1.nodes.any (·.2 = s.1))).flatMap fun (part, i) =>
    (part.table.transitions.filter fun it =>
      s.2[i]? = some it.before ∧ (it.entrance, s.1) ∈ part.nodes).flatMap fun it =>
        (part.nodes.filter (·.1 = it.exit)).map fun exit => (i, exit.2, s.2.set i it.after),
  fun (i, node, t) => by
    simp only [List.mem_flatMap, List.mem_filter, List.mem_map, decide_eq_true_eq, List.any_eq_true]
    constructor
    · rintro ⟨x, ⟨part, _⟩, it, ⟨h, state, entrance⟩, exit, ⟨k, e⟩, ⟨⟩⟩
      exact ⟨x.1, part, it, h, entrance, state, e ▸ k, rfl⟩
    · rintro ⟨_, part, it, h, entrance, state, exit, ⟨⟩⟩
      exact ⟨_, ⟨part, _, entrance, rfl⟩, it, ⟨h, state, entrance⟩, _, ⟨exit, rfl⟩, rfl⟩⟩

instance explorable : Explorable (network.system start) where
  initial _ := only start
  next s := do
    let ports : Listed (· ∈ network.ports) := ⟨network.ports, fun _ => .rfl⟩
    let arcs ← ports.bind (q := fun entrance (x : Move × List String) => ∃ exit ∈ network.ports,
        Path network.Cross (entrance.2, s) (exit.2, x.2) ∧ x.1 = traversal entrance.1 exit.1)
      fun entrance => do
        let G ← search network.crossings (only (entrance.2, s))
        let arcs ← ports.bind fun exit =>
          some ((G.states.filter (·.1 = exit.2)).map (traversal entrance.1 exit.1, ·.2))
        return arcs.cast fun (move, t) => exists_congr fun exit => and_congr_right fun _ => by
          simp only [G.mem, exists_eq_left, decide_eq_true_eq]
          constructor
          · rintro ⟨_, ⟨path, e⟩, ⟨⟩⟩; exact ⟨e ▸ path, rfl⟩
          · rintro ⟨path, ⟨⟩⟩; exact ⟨_, ⟨path, rfl⟩, rfl⟩
    return arcs

instance : Explorable (network.accepting start) where
  initial _ := only (some start)
  next
    | none => some ⟨[], by simp [accepting]⟩
    | some s => ((network.explorable (start := start)).next s).map fun arcs =>
      ⟨(if network.accepts s then [(⟨"accept", "", "accept"⟩, none)] else []) ++
        arcs.list.map fun x => (x.1, some x.2),
      fun ⟨_, t⟩ => by cases t <;> simp [accepting, arcs.mem]⟩

end Network

instance {d e : Diagram} : Decidable (AcceptsAtMost d.language e.language) :=
  @decidable_of_iff _ (∀ w, d.language w → d.language (w ++ ["accept"]) → e.language (w ++ ["accept"]))
    (forall_congr' fun w => ⟨fun h k => h (Option.isSome_of_isSome_bind (d.language_snoc.1 k)) k,
      fun h _ => h⟩)
    (d.decideAll e.next e.root
      (fun ours theirs => (d.next ours "accept").isSome → (e.next theirs "accept").isSome)
      fun _ => by simp only [Diagram.language_snoc]; rfl)

instance {d e : Diagram} : Decidable (AcceptsAtLeast d.language e.language) :=
  inferInstanceAs (Decidable (AcceptsAtMost _ _))

instance {d e : Diagram} : Decidable (AcceptsTheSame d.language e.language) :=
  inferInstanceAs (Decidable (_ ∧ _))
