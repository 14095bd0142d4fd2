/-! ## The rules of motion planning

After Demaine, Grosof, Lynch and Rudoy, "Computational Complexity of Motion Planning of a Robot
through Simple Gadgets". A table alone is a network of one part. -/

structure Transition where
  before : String
  entrance : Port
  exit : Port
  after : String

structure Table where
  transitions : List Transition
  /-- The states in which no sequence of traversals may end. -/
  rejecting : List String

/-- Each port of a part is on a node of the network. Nodes are numbered. -/
structure Part where
  name : String
  table : Table
  nodes : List (Port × Nat)

structure Network where
  parts : List Part
  /-- The ports that can be seen from outside, with their nodes. -/
  ports : List (Port × Nat)

/-- The agent's node, and the state of each part. -/
abbrev Situation := Nat × List String

namespace Network
variable (network : Network)

/-- The agent crosses part `i` by one of its transitions, which changes the state of that part. -/
def Cross (s : Situation) (i : Nat) (t : Situation) : Prop :=
  ∃ part, (part, i) ∈ network.parts.zipIdx ∧ ∃ transition ∈ part.table.transitions,
    (transition.entrance, s.1) ∈ part.nodes ∧ s.2[i]? = some transition.before ∧
    (transition.exit, t.1) ∈ part.nodes ∧ t.2 = s.2.set i transition.after

def traversal (entrance exit : Port) : Move :=
  { name := entrance ++ " -> " ++ exit, port := some (entrance ++ " -> " ++ exit) }

/-- A state has the states of the parts, with the agent outside. A move is a whole traversal: the
agent comes in at a port, crosses any number of parts, and leaves at a port. The atomic proposition
`(i, state)` says that part `i` is in that state. -/
def system (start : List String) : System (List String) (Nat × String) where
  initial s := s = start
  step s move t := ∃ entrance ∈ network.ports, ∃ exit ∈ network.ports,
    Path network.Cross (entrance.2, s) (exit.2, t) ∧ move = traversal entrance.1 exit.1
  isTrue s atom := s[atom.1]? = some atom.2

def isIn (part state : String) : Nat × String := (network.parts.findIdx (·.name = part), state)

def accepts (s : List String) : Bool :=
  (network.parts.zip s).all fun (part, state) => state ∉ part.table.rejecting

/-- The same system with a last move, `accept`, which can be made where all parts accept. -/
def accepting (start : List String) : System (Option (List String)) Empty where
  initial s := s = some start
  step
    | some s, move, some t => (network.system start).step s move t
    | some s, move, none => network.accepts s ∧ move = { name := "accept", port := "accept" }
    | none, _, _ => False
  isTrue _ := nofun

end Network

/-- Each sequence of traversals that the first gadget accepts, the second accepts too. -/
def AcceptsAtMost (L M : Language) : Prop :=
  ∀ sequence, L (sequence ++ ["accept"]) → M (sequence ++ ["accept"])

def AcceptsAtLeast (L M : Language) : Prop := AcceptsAtMost M L

def AcceptsTheSame (L M : Language) : Prop := AcceptsAtMost L M ∧ AcceptsAtMost M L
