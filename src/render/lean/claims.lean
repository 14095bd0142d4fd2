/-! ## What a claim means -/

abbrev Port := String

/-- A move has a name, and perhaps a `detail` that tells it from others of that name. It is hidden
unless it has a `port`. -/
structure Move where
  name : String
  detail : String := ""
  port : Option Port
  deriving DecidableEq, Hashable

/-- A condition on a state. Each game has its own type `α` of atomic propositions. -/
inductive Condition (α : Type) where
  | is (atom : α)
  | not (inner : Condition α)
  | all (parts : List (Condition α))
  | any (parts : List (Condition α))
  | atLeast (count : Nat) (parts : List (Condition α))

mutual
def Condition.holds (isTrue : α → Bool) : Condition α → Bool
  | .is atom => isTrue atom
  | .not inner => !inner.holds isTrue
  | .all parts => allHold isTrue parts
  | .any parts => 1 ≤ countHolding isTrue parts
  | .atLeast count parts => count ≤ countHolding isTrue parts

def allHold (isTrue : α → Bool) : List (Condition α) → Bool
  | [] => true
  | part :: rest => part.holds isTrue && allHold isTrue rest

def countHolding (isTrue : α → Bool) : List (Condition α) → Nat
  | [] => 0
  | part :: rest => (part.holds isTrue).toNat + countHolding isTrue rest
end

/-- A gadget at one of its starts, as a labelled transition system with states of type `σ`. -/
structure System (σ α : Type) where
  initial : σ → Prop
  step : σ → Move → σ → Prop
  isTrue : σ → α → Bool

/-- Any number of steps, or none, lead from one state to the other. -/
inductive Path (step : σ → β → σ → Prop) : σ → σ → Prop where
  | nil : Path step s s
  | cons : step s move t → Path step t u → Path step s u

/-- A set of sequences of port moves. -/
abbrev Language := List Port → Prop

/-- The key `initial`: a claim is about every initial state, or about some. -/
inductive Quantifier where
  | every
  | some

def Quantifier.Holds (among claim : β → Prop) : Quantifier → Prop
  | .every => ∀ x, among x → claim x
  | .some => ∃ x, among x ∧ claim x

/-- Exactly `count` things have the property. -/
def HasCount (property : β → Prop) (count : Nat) : Prop :=
  ∃ list : List β, list.Nodup ∧ list.length = count ∧ ∀ x, x ∈ list ↔ property x

/-- The keys about the states that runs reach. -/
inductive Goal (α : Type) where
  | always (condition : Condition α)
  | unreachable (condition : Condition α)
  | reachable (condition : Condition α)
  | reachableAfter (order : List Port) (condition : Condition α)
  | staysReachable (condition : Condition α)

namespace System
variable (S : System σ α)

def meets (condition : Condition α) (s : σ) : Bool := condition.holds (S.isTrue s)

/-- The key `assume`: only the states that meet the condition are left. -/
def assuming (condition : Condition α) : System σ α where
  initial s := S.initial s ∧ S.meets condition s
  step s move t := S.step s move t ∧ S.meets condition t
  isTrue := S.isTrue

/-- `S.Run s order t`: some moves lead from `s` to `t`, and `order` lists their ports. -/
inductive Run : σ → List Port → σ → Prop where
  | nil : Run s [] s
  | cons : S.step s move t → Run t order u → Run s (move.port.toList ++ order) u

def Achieves (s : σ) : Goal α → Prop
  | .always c => ∀ t, Path S.step s t → S.meets c t
  | .unreachable c => ¬ ∃ t, Path S.step s t ∧ S.meets c t
  | .reachable c => ∃ t, Path S.step s t ∧ S.meets c t
  | .reachableAfter order c => ∃ t, S.Run s order t ∧ S.meets c t
  | .staysReachable c => ∀ t, Path S.step s t → ∃ u, Path S.step t u ∧ S.meets c u

def Satisfies (initial : Quantifier) (goal : Goal α) : Prop :=
  initial.Holds S.initial fun s => S.Achieves s goal

/-- The keys `from` and `while`. The goal is set anew in each reachable state that meets both, and
from there on only states that meet `while` are entered. An initial state that reaches no such
state does not count. -/
def SatisfiesFrom (initial : Quantifier) («from» «while» : Condition α) (goal : Goal α) : Prop :=
  let IsOrigin (s t : σ) := Path S.step s t ∧ S.meets (.all [«from», «while»]) t
  initial.Holds (fun s => S.initial s ∧ ∃ t, IsOrigin s t) fun s =>
    ∀ t, IsOrigin s t → (S.assuming «while»).Achieves t goal

/-- The moves with these names can be made in turn, and end in a state that meets `last`. -/
def CanPlay (last : Condition α) : List String → σ → Prop
  | [], s => S.meets last s
  | name :: rest, s => ∃ move t, S.step s move t ∧
      (name = move.name ∨ name = move.name ++ move.detail) ∧ CanPlay last rest t

/-- The keys `legal`, `given` and `then`. There is a sequence for each choice of the optional moves.
The key `initially` is the case of the empty sequence. -/
def Legal (initial : Quantifier) (given : Condition α) (sequences : List (List String))
    («then» : Condition α) : Prop :=
  (∃ s, S.initial s ∧ S.meets given s) ∧
    initial.Holds (fun s => S.initial s ∧ S.meets given s) fun s =>
      ∃ moves ∈ sequences, S.CanPlay «then» moves s

def HasInitialState : Prop := ∃ s, S.initial s

def IsReachable (t : σ) : Prop := ∃ s, S.initial s ∧ Path S.step s t

def IsTransition : σ × Move × σ → Prop
  | (s, move, t) => S.IsReachable s ∧ S.step s move t

def language (s : σ) : Language := fun order => ∃ t, S.Run s order t

/-- A variant is the language of an initial state. -/
def variants (L : Language) : Prop := ∃ s, S.initial s ∧ S.language s = L

/-- The key `ports` of a comparison: the same system with other names for some of its ports. -/
def renamed (names : List (Port × Port)) : System σ α where
  initial := S.initial
  step s move t := ∃ old, S.step s old t ∧
    move = { old with port := old.port.map fun port => (names.lookup port).getD port }
  isTrue := S.isTrue

end System

/-- The language of a whole start allows what any of its variants allows. -/
def union (variants : Language → Prop) : Language := fun order => ∃ L, variants L ∧ L order

/-- Each move of a port turns it round. -/
def isTurned (order : List Port) (port : Port) : Bool := order.count port % 2 = 1

def Possible (orders : List (List Port)) (L : Language) : Prop := ∀ order ∈ orders, L order

def Impossible (orders : List (List Port)) (L : Language) : Prop := ∀ order ∈ orders, ¬ L order

/-- These orders are possible and cannot be extended, and whatever is possible begins one of them. -/
def Orders (orders : List (List Port)) (L : Language) : Prop :=
  (∀ order ∈ orders, L order ∧ ∀ port, ¬ L (order ++ [port])) ∧
    ∀ begun, L begun → ∃ order ∈ orders, begun <+: order

/-- The Full Crossing Property of van Rijn, "Playing Games", section 4.2. The ports of a pair never
both point out, and a port that has a move left can move next whenever its partner points in.
At the start, the ports `outward` point out. -/
def FullCrossing (pairs : List (Port × Port)) (outward : List Port) (portsMoveOnce : Bool)
    (L : Language) : Prop :=
  ∀ order, L order → ∀ pair ∈ pairs ++ pairs.map Prod.swap,
    let isOut (port : Port) := outward.contains port != isTurned order port
    ¬ (isOut pair.1 ∧ isOut pair.2) ∧
      (¬ isOut pair.2 → ¬ (portsMoveOnce ∧ isTurned order pair.1) → L (order ++ [pair.1]))

def Refines (L M : Language) : Prop := ∀ order, L order → M order

def BehavesAs (L M : Language) : Prop := L = M

/-- Both reach the same patterns of the ports, in whatever order. -/
def SameOutputs (L M : Language) : Prop :=
  (∀ u, L u → ∃ v, M v ∧ isTurned u = isTurned v) ∧ ∀ v, M v → ∃ u, L u ∧ isTurned v = isTurned u

/-- Each variant of either gadget is related to a variant of the other. -/
def Matched (related : Language → Language → Prop) (ours theirs : Language → Prop) : Prop :=
  (∀ L, ours L → ∃ M, theirs M ∧ related L M) ∧ ∀ M, theirs M → ∃ L, ours L ∧ related L M

/-- The variants of our gadget are related to the other's whole start. -/
def RelatedToStart (initial : Quantifier) (related : Language → Language → Prop)
    (ours theirs : Language → Prop) : Prop :=
  initial.Holds ours fun L => related L (union theirs)

/-- A node of the port diagram is what can follow an order, with the ports that it has turned. -/
def IsNode (L : Language) (node : Language × (Port → Bool)) : Prop :=
  ∃ order, L order ∧ node = (fun rest => L (order ++ rest), isTurned order)

def IsArc (L : Language) (arc : (Language × (Port → Bool)) × Port) : Prop :=
  IsNode L arc.1 ∧ arc.1.1 [arc.2]
