/-! ## Listing the moves of automata -/

def follow (edge : String) : List Automaton → List String → List (String × List String)
  | [], [] => [("", [])]
  | automaton :: rest, node :: nodes =>
    let others := follow edge rest nodes
    if edge ∈ automaton.edges
    then (automaton.arcs.filter fun arc => arc.1 = node ∧ arc.2.1 = some edge).flatMap fun arc =>
      others.map fun x => (describeArc node arc.2.2 ++ x.1, arc.2.2 :: x.2)
    else others.map fun x => (x.1, node :: x.2)
  | _, _ => []

theorem mem_follow : x ∈ follow edge automata nodes ↔ Follow edge automata nodes x.1 x.2 := by
  constructor
  · induction automata generalizing nodes x with
    | nil => cases nodes <;> simp +contextual [follow, Follow.nil]
    | cons automaton rest ih =>
      cases nodes with
      | nil => simp [follow]
      | cons node nodes =>
        rw [follow]
        split <;> simp only [List.mem_flatMap, List.mem_filter, List.mem_map, decide_eq_true_eq]
        next has =>
          rintro ⟨⟨_, _, _⟩, ⟨arc, rfl, ⟨⟩⟩, _, others, rfl⟩
          exact .take has arc (ih others)
        next lacks => exact fun ⟨_, others, e⟩ => e ▸ .stay lacks (ih others)
  · obtain ⟨detail, next⟩ := x
    intro (h : Follow _ _ _ detail next)
    induction h with
    | nil => exact .head _
    | stay lacks _ ih => rw [follow, if_neg lacks]; exact List.mem_map_of_mem ih
    | take has arc _ ih =>
      rw [follow, if_pos has]
      exact List.mem_flatMap.2 ⟨_, List.mem_filter.2 ⟨arc, by simp⟩, List.mem_map_of_mem ih⟩

instance {g : Graph} : Explorable (g.withAutomata automata start nodes) :=
  let E := g.explorable (start := start)
  { initial _ := ((E.initial ()).map (·, nodes)).cast fun _ =>
      ⟨fun ⟨_, h, e⟩ => e ▸ ⟨h, rfl⟩, fun ⟨h, e⟩ => ⟨_, h, Prod.ext rfl e.symm⟩⟩
    next s := (E.next s.1).map fun reversals =>
      ⟨(reversals.list.flatMap fun (move, t) => (follow move.name automata s.2).map fun x =>
          ({ move with detail := x.1 }, t, x.2)) ++
        automata.zipIdx.flatMap fun (automaton, i) =>
          (automaton.arcs.filter fun arc => arc.2.1 = none ∧ s.2[i]? = some arc.1).map fun arc =>
            (⟨automaton.hidden, describeArc arc.1 arc.2.2, none⟩, s.1, s.2.set i arc.2.2),
      fun (move, t) => by
        simp only [List.mem_append, List.mem_flatMap, List.mem_map, List.mem_filter, reversals.mem,
          mem_follow, decide_eq_true_eq]
        refine or_congr ⟨?_, ?_⟩ ⟨?_, ?_⟩
        · rintro ⟨_, step, _, h, ⟨⟩⟩; exact ⟨_, _, step, h, rfl⟩
        · rintro ⟨_, _, step, h, ⟨⟩⟩; exact ⟨(_, _), step, (_, _), h, rfl⟩
        · rintro ⟨_, h, ⟨_, _, _⟩, ⟨arc, ⟨⟩, here⟩, ⟨⟩⟩; exact ⟨_, _, _, _, h, arc, here, rfl, rfl⟩
        · rintro ⟨_, _, _, _, h, arc, here, ⟨⟩, ⟨⟩⟩; exact ⟨_, h, _, ⟨arc, rfl, here⟩, rfl⟩⟩ }
