/-- The ports that are turned, in a fixed order. -/
def turn (turned : List Port) (port : Port) : List Port :=
  if port ∈ turned then turned.filter (· != port) else (port :: turned).mergeSort

theorem isTurned_eq (order : List Port) : isTurned order = (order.foldl turn []).contains := by
  rw [← order.reverse_reverse]
  induction order.reverse with
  | nil => rfl
  | cons last before ih =>
    rw [List.reverse_cons, List.foldl_append, List.foldl_cons, List.foldl_nil]
    generalize before.reverse.foldl turn [] = turned at ih
    funext port
    have := congrFun ih port
    by_cases h : last ∈ turned <;> simp [isTurned, turn, h, List.count_singleton] at this ⊢ <;> grind

instance {a b : List Port} : Decidable (a.contains = b.contains) :=
  decidable_of_iff ((∀ x ∈ a, x ∈ b) ∧ ∀ x ∈ b, x ∈ a) (by simp [funext_iff]; grind)

/-- One member of `list` for each value of `f`. -/
def representatives (f : β → γ) [∀ a b, Decidable (f a = f b)] : (list : List β) →
    { kept : List β // (kept.map f).Nodup ∧ ∀ y, y ∈ kept.map f ↔ y ∈ list.map f }
  | [] => ⟨[], .nil, fun _ => .rfl⟩
  | a :: rest =>
    let ⟨kept, distinct, same⟩ := representatives f rest
    if h : ∃ b ∈ kept, f b = f a
    then ⟨kept, distinct, fun y => by
      rw [List.map_cons, List.mem_cons, ← same]
      exact ⟨.inr, (·.elim (· ▸ List.mem_map.2 h) id)⟩⟩
    else ⟨a :: kept, List.nodup_cons.2 ⟨mt List.mem_map.1 h, distinct⟩, fun y => by
      simp only [List.map_cons, List.mem_cons, same]⟩

def decideCountOfImage (list : List β) (f : β → γ) (d : ∀ a b, Decidable (f a = f b))
    (h : ∀ y, p y ↔ ∃ x ∈ list, f x = y) : Decidable (HasCount p n) :=
  let ⟨kept, distinct, same⟩ := representatives f list
  HasCount.decide kept.length
    ⟨_, distinct, List.length_map _, fun y => by rw [same, h, List.mem_map]⟩

namespace Diagram
variable {d e : Diagram}

instance : Decidable (Possible orders d.language) := inferInstanceAs (Decidable (∀ _ ∈ _, _))

instance : Decidable (Impossible orders d.language) := inferInstanceAs (Decidable (∀ _ ∈ _, _))

instance : Decidable (∀ port, ¬ d.language (order ++ [port])) :=
  match h : d.after order with
  | none => isTrue fun port => by simp [language_snoc, h, next]
  | some node => decidable_of_iff ((d.ports node).list = []) (by
      simp only [List.eq_nil_iff_forall_not_mem, (d.ports node).mem, language_snoc, h])

/-- What is left of those of `orders` that begin with `port`. -/
def remainders (orders : List (List Port)) (port : Port) : List (List Port) :=
  (orders.filter (·.head? = some port)).map (·.tail)

theorem mem_remainders {begun : List Port} :
    rest ∈ begun.foldl remainders orders ↔ begun ++ rest ∈ orders := by
  induction begun generalizing orders with
  | nil => rfl
  | cons port begun ih =>
    simp only [List.foldl_cons, ih, remainders, List.mem_map, List.mem_filter, decide_eq_true_eq,
      List.head?_eq_some_iff]
    exact ⟨fun ⟨_, ⟨h, _, e⟩, k⟩ => by simp_all, fun h => ⟨_, ⟨h, _, rfl⟩, rfl⟩⟩

instance : Decidable (Orders orders d.language) :=
  have : Decidable (∀ begun, d.language begun → ∃ order ∈ orders, begun <+: order) :=
    d.decideAll remainders orders (fun _ left => left ≠ []) fun begun => by
      simp only [ne_eq, List.eq_nil_iff_forall_not_mem, mem_remainders, Classical.not_forall_not]
      exact ⟨fun ⟨_, h⟩ => ⟨_, h, _, rfl⟩, fun ⟨_, h, _, e⟩ => ⟨_, e ▸ h⟩⟩
  inferInstanceAs (Decidable (_ ∧ _))

instance : Decidable (FullCrossing pairs outward once d.language) :=
  d.decideAll turn [] (fun node turned => ∀ pair ∈ pairs ++ pairs.map Prod.swap,
    let isOut (port : Port) := outward.contains port != turned.contains port
    ¬ (isOut pair.1 ∧ isOut pair.2) ∧
      (¬ isOut pair.2 → ¬ (once ∧ turned.contains pair.1) → (d.next node pair.1).isSome))
    fun order => by simp only [isTurned_eq, language_snoc]

instance : Decidable (Refines d.language e.language) :=
  d.decideAll e.next e.root (fun _ node => node.isSome) fun _ => .rfl

instance decideSame : Decidable (d.language = e.language) :=
  decidable_of_iff (Refines d.language e.language ∧ Refines e.language d.language)
    ⟨fun ⟨h, k⟩ => funext fun w => propext ⟨h w, k w⟩, fun h => h ▸ ⟨fun _ => id, fun _ => id⟩⟩

instance : Decidable (BehavesAs d.language e.language) := decideSame

def decidePatterns (d e : Diagram) :
    Decidable (∀ u, d.language u → ∃ v, e.language v ∧ isTurned u = isTurned v) := orDiverge do
  let theirs ← e.product turn []
  return d.decideAll turn [] (fun _ turned => ∃ x ∈ theirs.list, turned.contains = x.2.contains)
    fun u => by
      simp only [theirs.mem, isTurned_eq, language, Option.isSome_iff_exists]
      exact ⟨fun ⟨_, ⟨v, h, k⟩, same⟩ => ⟨v, ⟨_, h⟩, k ▸ same⟩,
        fun ⟨v, ⟨n, h⟩, same⟩ => ⟨(n, _), ⟨v, h, rfl⟩, same⟩⟩

instance : Decidable (SameOutputs d.language e.language) :=
  @instDecidableAnd _ _ (decidePatterns d e) (decidePatterns e d)

def node (d : Diagram) (x : Nat × List Port) : Language × (Port → Bool) :=
  ({ d with root := x.1 : Diagram }.language, x.2.contains)

instance : Decidable (d.node x = d.node y) :=
  if h : x.2.contains = y.2.contains
  then @decidable_of_iff _ _ (by simp only [node, h, Prod.mk.injEq, and_true])
    (@decideSame { d with root := x.1 } { d with root := y.1 })
  else isFalse fun same => h (congrArg Prod.snd same)

def nodes (d : Diagram) :
    Option { l : List (Nat × List Port) // ∀ y, IsNode d.language y ↔ ∃ x ∈ l, d.node x = y } := do
  let l ← d.product turn []
  return ⟨l.list, fun y => by
    have same (w n) (h : d.after w = some n) :
        d.node (n, w.foldl turn []) = (fun rest => d.language (w ++ rest), isTurned w) := by
      simp only [language, after_append, h, isTurned_eq]; rfl
    simp only [l.mem]
    constructor
    · rintro ⟨w, h, rfl⟩
      obtain ⟨n, h⟩ := Option.isSome_iff_exists.1 h
      exact ⟨_, ⟨w, h, rfl⟩, same w n h⟩
    · rintro ⟨⟨n, _⟩, ⟨w, h, ⟨⟩⟩, rfl⟩
      exact ⟨w, Option.isSome_of_eq_some h, same w n h⟩⟩

instance : Decidable (HasCount (IsNode d.language) n) :=
  orDiverge <| d.nodes.map fun l => decideCountOfImage l.1 d.node (fun _ _ => inferInstance) l.2

instance : Decidable (HasCount (IsArc d.language) n) := orDiverge <| d.nodes.map fun l =>
  decideCountOfImage (l.1.flatMap fun x => (d.ports x.1).list.map (x, ·))
    (fun arc => (d.node arc.1, arc.2))
    (fun a b => decidable_of_iff (a.2 = b.2 ∧ d.node a.1 = d.node b.1)
      (and_comm.trans (Prod.mk.injEq ..).to_iff.symm))
    fun ⟨y, port⟩ => by
      simp only [IsArc, l.2, List.mem_flatMap, List.mem_map, (d.ports _).mem]
      constructor
      · rintro ⟨⟨x, hx, rfl⟩, h⟩; exact ⟨_, ⟨x, hx, port, h, rfl⟩, rfl⟩
      · rintro ⟨_, ⟨x, hx, _, h, rfl⟩, ⟨⟩⟩; exact ⟨⟨x, hx, rfl⟩, h⟩

end Diagram

theorem exists_language {ds : List Diagram} {p : Language → Prop} :
    (∃ L, (∃ d ∈ ds, d.language = L) ∧ p L) ↔ ∃ d ∈ ds, p d.language :=
  ⟨fun ⟨_, ⟨d, h, e⟩, k⟩ => ⟨d, h, e ▸ k⟩, fun ⟨d, h, k⟩ => ⟨_, ⟨d, h, rfl⟩, k⟩⟩

section
variable {V W : Language → Prop} [ours : HasDiagrams V] [theirs : HasDiagrams W]

def decideOfVariants (quantifier : Quantifier) (p : Language → Prop)
    (k : ∀ d : Diagram, Decidable (p d.language)) : Decidable (quantifier.Holds V p) :=
  orDiverge <| (ours.each ()).map fun ds => match quantifier with
    | .every => decidable_of_iff (∀ d ∈ ds.1, p d.language) (by simp [Quantifier.Holds, ds.2])
    | .some => decidable_of_iff (∃ d ∈ ds.1, p d.language)
      (by simp [Quantifier.Holds, ds.2, exists_language])

instance [k : ∀ d : Diagram, Decidable (p d.language)] : Decidable (Quantifier.Holds V p quantifier) :=
  decideOfVariants quantifier p k

def decideOfUnion (p : Language → Prop) (k : ∀ d : Diagram, Decidable (p d.language)) :
    Decidable (p (union V)) :=
  orDiverge <| (ours.whole ()).map fun d => @decidable_of_iff _ _ (by rw [d.2]) (k d.1)

instance : Decidable (HasCount V n) := orDiverge <| (ours.each ()).map fun ds =>
  decideCountOfImage ds.1 (·.language) (fun _ _ => inferInstance) ds.2

instance : Decidable (HasCount (IsNode (union V)) n) :=
  decideOfUnion (fun L => HasCount (IsNode L) n) fun _ => inferInstance

instance : Decidable (HasCount (IsArc (union V)) n) :=
  decideOfUnion (fun L => HasCount (IsArc L) n) fun _ => inferInstance

variable {related : Language → Language → Prop}
  [∀ d e : Diagram, Decidable (related d.language e.language)]

instance : Decidable (RelatedToStart quantifier related V W) :=
  decideOfUnion (fun M => quantifier.Holds V (related · M)) fun _ =>
    decideOfVariants quantifier _ fun _ => inferInstance

instance : Decidable (Matched related V W) := orDiverge do
  let ds ← ours.each ()
  let es ← theirs.each ()
  return decidable_of_iff ((∀ d ∈ ds.1, ∃ e ∈ es.1, related d.language e.language) ∧
    ∀ e ∈ es.1, ∃ d ∈ ds.1, related d.language e.language) (by simp [Matched, ds.2, es.2, exists_language])

end
